package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

func TestViewServesUntilItIsInterrupted(t *testing.T) {
	t.Setenv("KDUMP_SETTINGS", t.TempDir())
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	ended := make(chan int, 1)
	go func() {
		ended <- run(ctx, []string{"view", "--no-browser", samples.Path("pak/minimal.pak")}, stdout, io.Discard)
		stdout.Close()
	}()
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil || !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("the first line is %q: %v", address, err)
	}
	response, err := http.Get(strings.TrimSpace(address) + "api/members?file=minimal.pak&count=1")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if members, _ := io.ReadAll(response.Body); !strings.Contains(string(members), `"a.txt"`) {
		t.Errorf("the members are %s", members)
	}
	interrupt()
	if status := <-ended; status != exitInterrupted {
		t.Errorf("the status is %d", status)
	}
}

func TestExplorerStartsTheViewer(t *testing.T) {
	t.Setenv("KDUMP_SETTINGS", t.TempDir())
	dropped := filepath.Join(t.TempDir(), "my mod.pac")
	for _, test := range []struct {
		args []string
		want string
	}{
		{nil, "view"},
		{[]string{dropped, dropped}, "view " + dropped + " " + dropped},
		{[]string{"verify", dropped}, "verify " + dropped},
	} {
		if got := strings.Join(explorerArguments(test.args), " "); got != test.want {
			t.Errorf("%q runs %q, want %q", test.args, got, test.want)
		}
	}

	var stderr strings.Builder
	stdin := strings.NewReader("\n")
	status := runFromExplorer(t.Context(), []string{dropped}, stdin, io.Discard, &stderr)
	if status == exitOK || stdin.Len() > 0 || !strings.Contains(stderr.String(), "my mod.pac") {
		t.Errorf("a missing file gives the status %d, and does not wait with %q", status, &stderr)
	}
}
