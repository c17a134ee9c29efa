package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/kdump/internal/dev/samples"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"kdump": main}) }

// TestScripts runs the transcripts in testdata/script. In them $SAMPLES is the
// project's testdata folder, $PROGRAM is kdump's path, and these commands are added:
//
//	status N COMMAND...     like exec, but wants exit status N
//	truncate FILE SIZE      cuts a file
//	poke FILE OFFSET BYTE   sets one byte of a file
//	sfar OUT PATH FILE      makes an SFAR that has FILE at PATH
func TestScripts(t *testing.T) {
	dir := samples.Path("")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			program, err := exec.LookPath("kdump")
			env.Setenv("SAMPLES", dir)
			env.Setenv("PROGRAM", program)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				status, err := 0, ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					status, err = exit.ExitCode(), nil
				}
				ts.Check(err)
				if int64(status) != number(ts, args[0]) {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
			"truncate": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.Truncate(ts.MkAbs(args[0]), number(ts, args[1])))
			},
			"sfar": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), samples.SFAR(args[1], []byte(ts.ReadFile(args[2]))), 0o666))
			},
			"poke": func(ts *testscript.TestScript, _ bool, args []string) {
				data := []byte(ts.ReadFile(args[0]))
				data[number(ts, args[1])] = byte(number(ts, args[2]))
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
			},
		},
	})
}

func number(ts *testscript.TestScript, text string) int64 {
	n, err := strconv.ParseInt(text, 0, 64)
	ts.Check(err)
	return n
}
