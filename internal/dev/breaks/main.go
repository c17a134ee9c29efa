// Command breaks reads what "apidiff -m -incompatible" prints, and fails for each
// break that the newest section of the changelog does not name in backquotes.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"path"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: apidiff -m -incompatible OLD NEW | breaks CHANGELOG.md")
	}
	changelog, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	report, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	if lines := unnamed(string(report), string(changelog)); lines != nil {
		log.Fatalf("these break programs written against the last release; mend them, or give the upgrade step in %s:\n%s", os.Args[1], strings.Join(lines, "\n"))
	}
}

// unnamed returns the lines of a report whose subject the changelog lacks.
func unnamed(report, changelog string) (lines []string) {
	_, newest, _ := strings.Cut(changelog, "\n## ")
	newest, _, _ = strings.Cut(newest, "\n## ")
	for line := range strings.Lines(report) {
		line = strings.TrimSpace(line)
		if name := "`" + subjectOf(line) + "`"; line != "" && !strings.Contains(newest, name) {
			lines = append(lines, fmt.Sprintf("%s (name it as %s)", line, name))
		}
	}
	return lines
}

var receiver = strings.NewReplacer("(*", "", ")", "")

// subjectOf turns "- ./gen.(*Type).Method: removed" into "gen.Type.Method".
func subjectOf(line string) string {
	subject, _, _ := strings.Cut(strings.TrimPrefix(line, "- "), ": ")
	return path.Base(receiver.Replace(subject))
}
