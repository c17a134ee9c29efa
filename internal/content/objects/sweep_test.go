//go:build sweep

package objects_test

const rounds = 12
