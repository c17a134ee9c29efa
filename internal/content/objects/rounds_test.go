//go:build !sweep

package objects_test

// rounds scales the random tests.
const rounds = 2
