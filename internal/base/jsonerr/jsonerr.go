// Package jsonerr words the errors of decoding JSON for the person who wrote it.
package jsonerr

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Describe gives an error about text its line, and leaves out the names of Go's types.
func Describe(err error, text []byte) error {
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: the JSON is not valid: %w", Line(text, e.ByteOffset), e.Err)
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("line %d: the value at %.200q is of the wrong type, or out of range", Line(text, e.ByteOffset), e.JSONPointer)
	}
	return err
}

// Line returns the number of the line that holds an offset, from 1.
func Line(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n"))
}
