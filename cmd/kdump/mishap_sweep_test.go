//go:build sweep

package main

import "testing"

func TestEachOperationFailsInTurn(t *testing.T) { failInTurn(t, true) }
