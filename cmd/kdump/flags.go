package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
)

const limitNames = "count, tables, block, depth, expansion or shared"

// limitsFlag is the value of --limit NAME=N.
type limitsFlag decompress.Limits

func (l *limitsFlag) String() string { return "" }
func (l *limitsFlag) Type() string   { return "NAME=N" }

func (l *limitsFlag) Set(setting string) error {
	name, text, _ := strings.Cut(setting, "=")
	limit := map[string]*int64{
		"count": &l.Count, "tables": &l.Tables, "block": &l.Block,
		"depth": &l.Depth, "expansion": &l.Expansion, "shared": &l.Shared,
	}[name]
	if limit == nil {
		return fmt.Errorf("expected a name of %s", limitNames)
	}
	shift := 0
	for i, suffix := range []string{"K", "M", "G", "T"} {
		if digits, ok := strings.CutSuffix(strings.ToUpper(text), suffix); ok && shift == 0 {
			text, shift = digits, 10*(i+1)
		}
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 || n > math.MaxInt64>>shift {
		return fmt.Errorf("expected a positive number, as in %s=512M", name)
	}
	*limit = n << shift
	return nil
}

// choice is the value of a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

// choiceFlag adds such a flag, which the shell then completes. *value is its default.
func choiceFlag(command *cobra.Command, value *string, name, shorthand, usage string, allowed ...string) {
	command.Flags().VarP(choice{value, allowed}, name, shorthand, usage)
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(word string) error {
	if word = strings.ToLower(word); !slices.Contains(c.allowed, word) {
		return fmt.Errorf("expected one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = word
	return nil
}
