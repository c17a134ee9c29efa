package main

func (b *bench) update() {}
