// Dist builds the release archives and their checksums into dist/. Run it
// through "make dist". It needs nothing but Go, on any system.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing/fstest"
	"time"
)

const outDir = "dist"

// A fixed time makes the archives of one commit the same wherever they are built.
var modified = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// dropScript runs the command that it is named after.
//
//go:embed drop.cmd
var dropScript []byte

func main() {
	version := flag.String("version", "unknown", "what kdump --version prints")
	flag.Parse()
	if err := release(*version); err != nil {
		log.Fatal(err)
	}
}

func release(version string) error {
	if err := errors.Join(os.RemoveAll(outDir), os.Mkdir(outDir, 0o777)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, system := range []string{"darwin", "linux", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name, archive, err := archiveFor(version, system, arch)
			if err == nil {
				err = os.WriteFile(filepath.Join(outDir, name), archive, 0o666)
			}
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, arch, err)
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		}
	}
	fmt.Print(&sums)
	return os.WriteFile(filepath.Join(outDir, "SHA256SUMS"), sums.Bytes(), 0o666)
}

func archiveFor(version, system, arch string) (name string, archive []byte, err error) {
	top, program := fmt.Sprintf("kdump-%s-%s-%s", version, system, arch), "kdump"
	if system == "windows" {
		program += ".exe"
	}
	binary, err := build(version, system, arch)
	if err != nil {
		return "", nil, err
	}
	folder := &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: modified}
	files := fstest.MapFS{top: folder, top + "/docs": folder, top + "/" + program: {Data: binary, Mode: 0o755, ModTime: modified}}
	pages, _ := fs.Glob(os.DirFS("."), "docs/*.*")
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			return "", nil, err
		}
		files[top+"/"+page] = &fstest.MapFile{Data: text, Mode: 0o644, ModTime: modified}
	}
	var out bytes.Buffer
	if system == "windows" {
		script := &fstest.MapFile{Data: bytes.ReplaceAll(dropScript, []byte("\n"), []byte("\r\n")), Mode: 0o644, ModTime: modified}
		files[top+"/extract.cmd"], files[top+"/pack.cmd"] = script, script
		w := zip.NewWriter(&out)
		err = errors.Join(w.AddFS(files), w.Close())
		return top + ".zip", out.Bytes(), err
	}
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	err = errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	return top + ".tar.gz", out.Bytes(), err
}

func build(version, system, arch string) ([]byte, error) {
	path := filepath.Join(outDir, "binary")
	defer os.Remove(path)
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", path, "./cmd/kdump")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
