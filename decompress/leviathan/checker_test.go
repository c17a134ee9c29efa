package leviathan

import (
	"bytes"
	"errors"
	"testing"
)

// A checker decodes with both the Go and the assembly loops, in buffers that
// border on guard pages, and fails the test if the results differ.
type checker struct {
	portable, fast *decoder
	in, out, want  []byte
}

// newChecker returns a checker for streams and outputs of up to limit bytes.
func newChecker(tb testing.TB, limit int) *checker {
	return &checker{
		portable: new(decoder),
		fast:     &decoder{assembly: haveAssembly},
		in:       guardedBuffer(tb, limit),
		out:      guardedBuffer(tb, limit),
		want:     make([]byte, limit),
	}
}

// decode returns output that is valid until the next call.
func (c *checker) decode(tb testing.TB, stream []byte, size int) ([]byte, error) {
	tb.Helper()
	want := c.want[:size:size]
	wantErr := c.portable.stream(want, stream[:len(stream):len(stream)])
	if wantErr != nil && errors.Is(wantErr, ErrCorrupt) == errors.Is(wantErr, ErrUnsupported) {
		tb.Fatalf("error %q does not wrap exactly one sentinel", wantErr)
	}
	for _, place := range []func([]byte, int) []byte{
		func(b []byte, n int) []byte { return b[:n] },
		func(b []byte, n int) []byte { return b[len(b)-n:] },
	} {
		in, out := place(c.in, len(stream)), place(c.out, size)
		copy(in, stream)
		fill(out, 0xA5)
		err := c.fast.stream(out, in)
		if (err == nil) != (wantErr == nil) || err != nil && err.Error() != wantErr.Error() {
			tb.Fatalf("the fast loops give error %v, the Go loops %v", err, wantErr)
		}
		if err == nil && !bytes.Equal(out, want) {
			tb.Fatal("the fast loops and the Go loops give different output")
		}
		if !bytes.Equal(in, stream) {
			tb.Fatal("the input was changed")
		}
	}
	return want, wantErr
}
