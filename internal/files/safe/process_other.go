//go:build !windows

package safe

import (
	"errors"
	"syscall"
)

func isRunning(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
