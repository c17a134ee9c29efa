package main

import (
	"fmt"
	"go/ast"
	"regexp"
	"strings"
)

// Reads that stream.Frame has a faster method for. Others go through the runtime.
var fastRead = regexp.MustCompile(`^Read(U1|U2le|U4le|U8le|S2le|S4le|F4le)$`)

var textDecoders = map[string]string{
	"charmap.ISO8859_1.NewDecoder()":                                      "Latin1",
	"unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()": "UTF16LE",
}

// rewriteCall sends a call on the Kaitai runtime to package stream instead.
// field is the one being read.
func (m *method) rewriteCall(call *ast.CallExpr, field *specField) error {
	src := m.src
	receiver, name := m.callee(call)
	readBytes := "Bytes"
	if field != nil && field.isPayload() {
		readBytes = "Payload"
	} else if field != nil && field.isPlainSubstream() {
		readBytes = "Region"
	}
	if receiver == "kaitai" && name == "BytesToStr" && field != nil {
		field.goEncoding = strings.TrimSuffix(src.textOf(call.Args[1]), ".NewDecoder()")
	}
	switch {
	case receiver == "kaitai" && name == "ProcessZlib":
		src.replace(call.Fun, "at.Inflate")
	case receiver == "kaitai" && name == "NewStream" && field != nil && field.isAltered():
		src.replace(call, "at.SubFromNote(%s)", src.textOf(call.Args[0].(*ast.CallExpr).Args[0]))
	case receiver == "kaitai" && name == "NewStream":
		src.replace(call, "at.Sub(%s)", src.textOf(call.Args[0].(*ast.CallExpr).Args[0]))
	case receiver == "kaitai" && name == "BytesToStr" && textDecoders[src.textOf(call.Args[1])] != "":
		src.replace(call, "stream.%s(%s)", textDecoders[src.textOf(call.Args[1])], src.textOf(call.Args[0]))
	case strings.HasSuffix(receiver, "._io") && (name == "Size" || name == "Pos"):
		src.replace(call, "stream.%s(%s)", name, receiver)
	case receiver == m.stream && name == "Seek" && src.textOf(call.Args[0]) == "_pos":
		src.replace(call, "at.Return()")
	case receiver == m.stream && name == "Seek":
		src.replace(call, "at.Jump(%s)", src.textOf(call.Args[0]))
	case receiver != m.stream:
	case name == "EOF", fastRead.MatchString(name):
		src.replace(call, "at.%s()", strings.TrimPrefix(name, "Read"))
	case name == "ReadBytes":
		// int(n) would wrap around on a 32-bit machine.
		src.replace(call, "at.%s(int64(%s))", readBytes, src.textOf(call.Args[0].(*ast.CallExpr).Args[0]))
	case name == "ReadBytesFull":
		src.replace(call, "at.%s(at.Left())", readBytes)
	case strings.HasSuffix(src.textOf(call), ".ReadBytesTerm(0, false, true, true)"):
		src.replace(call, "at.Strz()")
	case name == "ReadBytesTerm" || name == "ReadBytesTermMulti":
		src.replace(call.Fun, "at.Until")
		if name == "ReadBytesTerm" {
			src.replace(call.Args[0], "[]byte{%s}", src.textOf(call.Args[0]))
		}
	case strings.HasPrefix(name, "ReadBitsInt"):
		src.replace(call, "at.Bits(%s, %t)", src.textOf(call.Args[0]), name == "ReadBitsIntBe")
	case strings.HasPrefix(name, "ReadBytes"):
		return fmt.Errorf("package stream has no bounded form of %s", src.textOf(call))
	}
	return nil
}
