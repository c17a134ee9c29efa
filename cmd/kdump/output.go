package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
)

// outputFlag is -o FILE, for a command whose results otherwise go to stdout.
// Windows PowerShell's ">" would encode them anew.
type outputFlag struct {
	path  string
	force bool
}

func (o *outputFlag) add(command *cobra.Command) {
	command.Flags().StringVarP(&o.path, "output", "o", "", "write to `FILE`, and not to stdout")
	command.Flags().BoolVar(&o.force, "force", false, "replace FILE if it exists, but never an input")
}

// redirect runs work with the file, if one is named, as the console's stdout. The
// file appears when the work ends, unless it was interrupted or every input failed.
func (o *outputFlag) redirect(a *app, found []inputs.Input, work func()) {
	if o.path == "" || o.path == "-" {
		work()
		return
	}
	if os.IsPathSeparator(o.path[len(o.path)-1]) {
		a.fail(fmt.Errorf("%s: is a folder; -o takes the name of the file to write", o.path))
		return
	}
	path, err := safe.Follow(o.path)
	if err != nil {
		a.fail(err)
		return
	}
	dir, err := safe.Open(filepath.Dir(path), safe.Options{Force: o.force, Keep: inputs.Files(found)})
	if err != nil {
		a.fail(err)
		return
	}
	defer dir.Close()
	file := dir.Create(filepath.Base(path), -1)
	if _, err := file.Write(nil); err != nil {
		a.fail(fmt.Errorf("%s: %w", o.path, file.Finish(err)))
		return
	}
	stdout := a.stdout
	a.stdout = file
	work()
	a.stdout = stdout
	if a.ctx.Err() != nil || a.status != exitOK && a.succeeded == 0 {
		_ = file.Finish(io.ErrUnexpectedEOF) // the cause has been reported
	} else if err := file.Finish(nil); err != nil {
		a.fail(fmt.Errorf("%s: %w", o.path, err))
	}
}
