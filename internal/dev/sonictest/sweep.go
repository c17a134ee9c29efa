//go:build sweep

package sonictest

const damageStride = 1
