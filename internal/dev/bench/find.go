package main

func (b *bench) find() {}
