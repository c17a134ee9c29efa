package main

func (b *bench) classes() {}
