package main

func (b *bench) view() {}
