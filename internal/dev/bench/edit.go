package main

func (b *bench) edit() {}
