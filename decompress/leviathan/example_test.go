package leviathan_test

import (
	"bytes"
	"errors"
	"fmt"

	"example.com/kdump/decompress/leviathan"
)

func ExampleDecode() {
	// The container gives both the stream and its decoded size.
	stream := []byte{0x8C, 0x0C, 0x07, 0xFF, 0xFF, 'z'}
	size := 12

	if size/leviathan.MaxExpansion > len(stream) {
		fmt.Println("the size cannot be right")
		return
	}
	out := make([]byte, size)
	if err := leviathan.Decode(out, stream); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s\n", out)
	// Output: zzzzzzzzzzzz
}

func ExampleDecode_otherCodec() {
	err := leviathan.Decode(make([]byte, 12), []byte{0x8C, 0x06, 0x07, 0xFF, 0xFF, 'z'})
	fmt.Println(errors.Is(err, leviathan.ErrUnsupported))
	fmt.Println(err)
	// Output:
	// true
	// unsupported Oodle codec: Kraken (only Leviathan is supported)
}

func ExampleCompress() {
	plain := bytes.Repeat([]byte("Keelah se'lai. "), 1000)
	stream := leviathan.Compress(nil, plain)

	again := make([]byte, len(plain))
	err := leviathan.Decode(again, stream)
	fmt.Println(len(stream) < 100, bytes.Equal(again, plain), err)
	// Output: true true <nil>
}
