package main

import (
	"fmt"
	"strings"
)

// explainQuotes tells of the two ways in which quotes go wrong on Windows, where
// a program splits its own command line.
func (c *console) explainQuotes(args []string, wrongUsage bool) {
	for _, arg := range args {
		switch {
		case strings.Count(arg, `"`)%2 == 1 && (wrongUsage || c.status != exitOK):
			c.warn(fmt.Errorf(`an argument arrived as: %s; Windows takes \" for a quote within it, so leave out the backslash that ends a folder's name`, arg))
		case len(arg) > 2 && strings.HasPrefix(arg, "'") && strings.HasSuffix(arg, "'"):
			c.warn(fmt.Errorf("an argument arrived as: %s; cmd.exe keeps single quotes, so use double ones", arg))
		}
	}
}
