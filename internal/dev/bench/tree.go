package main

func (b *bench) tree() {}
