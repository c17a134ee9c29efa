//go:build !sweep

package sonictest

// damageStride picks a sample of the damaged files. The build tag sweep tries all.
const damageStride = 29
