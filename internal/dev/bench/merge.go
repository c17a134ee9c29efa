package main

func (b *bench) merge() {}
