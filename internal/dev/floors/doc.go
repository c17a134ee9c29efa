// Package floors is the test of the import rule that docs/architecture.md opens with.
package floors
