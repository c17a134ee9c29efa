package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/view"
)

func newViewCommand(a *app) *cobra.Command {
	var options view.Options
	var reading documentFlags
	var noBrowser bool
	command := &cobra.Command{
		Use:   "view [PATH...]",
		Short: "Look at archives and change them, in the browser",
		Long: fmt.Sprintf(`Serve a page that browses, searches, compares and changes the archives at each
PATH, and open it in the browser. Its address is the first line printed. It runs
until Ctrl-C. On Windows, double-click kdump.exe, or drop files or a folder on it.

To make a mod, choose your game in the page, change what you want, and press Save
mod. Your choices and unsaved changes are kept for the next run, in your
configuration folder or in KDUMP_SETTINGS.

Only this machine can open the page. It reads the PATHs, the caches beside them
and the folders that you choose, and writes only the mod and its own settings.
You can also drop files on it, up to %d GiB in all.`, view.UploadLimit>>30),
		Example: `  kdump view stage.pac
  kdump view mods --game "C:\Games\Mass Effect Legendary Edition"
  kdump view --port 8080 --no-browser`,
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if options.Port < 0 || options.Port > 65535 {
				return fmt.Errorf("--port is %d, expected 0 to 65535", options.Port)
			}
			if options.Opener, err = reading.open(a); err != nil {
				return err
			}
			options.Paths, options.Reading = args, a.options()
			options.Settings, options.Steam = settingsFolder(a), mods.SteamFolders()
			if err := serveViewer(a, options, !noBrowser); err != nil {
				a.failEach(err)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.IntVar(&options.Port, "port", 0, "listen on port `N` of 127.0.0.1 (default: any that is free)")
	flags.BoolVar(&noBrowser, "no-browser", false, "only print the address")
	flags.StringVar(&reading.Language, "language", "", "show string ids with their text in `L`, such as de or DEU (default: English)")
	reading.add(command)
	return command
}

// settingsFolder is empty if the system names no place for it.
func settingsFolder(a *app) string {
	if folder := os.Getenv("KDUMP_SETTINGS"); folder != "" {
		return ospath.Absolute(folder)
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		a.warn(fmt.Errorf("pending changes will end with this run, unless KDUMP_SETTINGS names a folder for them: %w", err))
		return ""
	}
	return filepath.Join(folder, "kdump")
}

func serveViewer(a *app, options view.Options, opensBrowser bool) error {
	// A mistyped path is told here, and not in the page, which may take a while to list a game.
	var missing []error
	for _, path := range options.Paths {
		if !strings.ContainsAny(path, "*?[") {
			missing = append(missing, inputs.Named(path).Err)
		}
	}
	if err := errors.Join(missing...); err != nil {
		return err
	}
	server, err := view.Listen(options)
	if err != nil {
		return fmt.Errorf("%w; give --port another, or leave it out", err)
	}
	a.outlivesReader = true
	fmt.Fprintln(a, server.URL())
	a.message("The viewer is at this address. To end it, press Ctrl-C or close this window.\n", exitOK)
	if opensBrowser {
		go openBrowser(a, server.URL()) // some browsers return only when they are closed
	}
	return server.Serve(a.ctx)
}

func openBrowser(a *app, url string) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	if err := browser.OpenURL(url); err != nil {
		a.warn(fmt.Errorf("no browser started, so open the address yourself: %w", err))
	}
}
