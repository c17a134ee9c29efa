package main

func (b *bench) encoders() {}
