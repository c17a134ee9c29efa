package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/kdump/internal/dev/samples"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	prompt    = regexp.MustCompile(`(?m)^\$ `)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	link      = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	inAnchor  = regexp.MustCompile(`[^\w -]`)
	docRef    = regexp.MustCompile(`doc-ref: (docs/\S+)`)
	flagName  = regexp.MustCompile("[` ]--([a-z][a-z0-9-]*)")
)

// readAll returns the project's files that match, by their paths.
func readAll(t *testing.T, patterns ...string) map[string]string {
	project, texts := os.DirFS(samples.Root()), map[string]string{}
	for _, pattern := range patterns {
		names, _ := fs.Glob(project, pattern)
		if len(names) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, name := range names {
			text, err := fs.ReadFile(project, name)
			if err != nil {
				t.Fatal(err)
			}
			texts[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return texts
}

func readManual(t *testing.T) map[string]string {
	return readAll(t, "README.md", "CHANGELOG.md", "docs/*.md")
}

// TestManualExamples follows each page from top to bottom, in a folder that has only a
// copy of testdata. The word after a code block's fence says what happens to it:
//
//	console    each "$ kdump ..." is run, and must print the lines below it; "..." stands for any text
//	csv NAME   it is saved as the file NAME
//	sh         it needs files of a real game, so its commands are only parsed
func TestManualExamples(t *testing.T) {
	for page, text := range readManual(t) {
		t.Run(path.Base(page), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			if strings.Contains(text, "```console") {
				if err := os.CopyFS(filepath.Join(folder, "testdata"), os.DirFS(samples.Path(""))); err != nil {
					t.Fatal(err)
				}
			}
			for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
				followBlock(t, folder, block[1], block[2])
			}
		})
	}
}

func followBlock(t *testing.T, folder, info, body string) {
	switch language, name, _ := strings.Cut(info, " "); language {
	case "console":
		for _, example := range prompt.Split(body, -1)[1:] {
			line, want, _ := strings.Cut(example, "\n")
			runExample(t, folder, line, want)
		}
	case "csv":
		if err := os.WriteFile(filepath.Join(folder, name), []byte(body), 0o666); err != nil {
			t.Fatal(err)
		}
	default:
		for line := range strings.Lines(body) {
			if strings.HasPrefix(line, "$ ") {
				t.Errorf("%sis not run, since its block is not marked console", line)
			} else if strings.HasPrefix(line, "kdump ") || strings.Contains(line, "| kdump ") {
				checkExample(t, "example", strings.TrimSpace(line))
			}
		}
	}
}

func runExample(t *testing.T, folder, line, want string) {
	if why := trapIn(line); why != "" || !strings.HasPrefix(line, "kdump ") {
		t.Fatalf("%s: cannot be run in every shell: %s", line, why)
	}
	command := exec.CommandContext(t.Context(), "kdump", argumentsIn(line)...)
	command.Dir, command.Env = folder, append(os.Environ(), "KDUMP_GAME=", "KDUMP_TYPES=")
	output, err := command.CombinedOutput()
	// diff exits with 1 for a difference. Any other failure must be one that the page shows.
	isDifference := command.Args[1] == "diff" && command.ProcessState.ExitCode() == 1
	failsUnseen := err != nil && !isDifference && !strings.Contains(want, "kdump: ")
	if failsUnseen || !isShownAs(string(output), want) {
		t.Errorf("%s (%v) prints\n%sbut the manual has\n%s", line, err, output, want)
	}
}

// isShownAs compares a command's output with the manual's, which may cut text short but may hide no error or warning.
func isShownAs(output, shown string) bool {
	plain := strings.NewReplacer(`\`, "/", "\uFEFF", "")
	output, shown = plain.Replace(output), plain.Replace(shown)
	pattern := strings.ReplaceAll(regexp.QuoteMeta(shown), `\.\.\.`, ".*")
	return regexp.MustCompile(`(?s)\A`+pattern+`\z`).MatchString(output) &&
		strings.Count(output, "kdump: ") == strings.Count(shown, "kdump: ")
}

func TestIsShownAs(t *testing.T) {
	for _, c := range []struct {
		output, shown string
		want          bool
	}{
		{"a: 1\nb\nc\n", "a: 1\nb\nc\n", true},
		{"a: 1\nb\nc\n", "a: ...\nc\n", true},
		{"a: 1\nb\n", "a: 1\n", false},
		{"a: 1\n", "a: 2\n", false},
		{"abc\n", "a.c\n", false},
		{"a\nkdump: warning: b\n", "a\n...\n", false},
	} {
		if isShownAs(c.output, c.shown) != c.want {
			t.Errorf("%q shown as %q: want %v", c.output, c.shown, c.want)
		}
	}
}

func anchorsOf(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(inAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestManualLinks(t *testing.T) {
	pages := readManual(t)
	for page, text := range pages {
		if page != "README.md" && !strings.Contains(pages["README.md"], "("+page) {
			t.Errorf("the README does not lead to %s", page)
		}
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join(samples.Root(), target)); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s: %s has no heading %s", page, target, anchor)
			}
		}
	}
	for spec, text := range readAll(t, "ksy/*.ksy") {
		if match := docRef.FindStringSubmatch(text); match != nil && pages[match[1]] == "" {
			t.Errorf("%s refers to %s, which is no page", spec, match[1])
		}
	}
}

// TestManualFlags wants each flag under its command's heading or among the shared flags, and no others anywhere.
func TestManualFlags(t *testing.T) {
	pages, sections := readManual(t), map[string]string{}
	for section := range strings.SplitSeq(pages["docs/commands.md"], "\n## ") {
		title, _, _ := strings.Cut(section, "\n")
		sections[title] = section
	}
	exists := map[string]bool{"help": true, "version": true}
	for _, command := range newTestRoot().Commands() {
		if command.Hidden {
			continue
		}
		var described []string
		for _, match := range flagName.FindAllStringSubmatch(sections[command.Name()]+sections["Shared flags"], -1) {
			described = append(described, match[1])
		}
		check := func(flag *pflag.Flag) {
			exists[flag.Name] = true
			if !flag.Hidden && !slices.Contains(described, flag.Name) {
				t.Errorf("docs/commands.md lacks %s --%s", command.Name(), flag.Name)
			}
		}
		command.LocalFlags().VisitAll(check)
		command.InheritedFlags().VisitAll(check)
	}
	for page, text := range pages {
		for _, match := range flagName.FindAllStringSubmatch(text, -1) {
			if !exists[match[1]] {
				t.Errorf("%s: no command has --%s", page, match[1])
			}
		}
	}
}
