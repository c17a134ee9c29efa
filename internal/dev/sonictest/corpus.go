package sonictest

import (
	"bytes"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/samples"
)

// Members returns the rows of the corpus's members.tsv with an extension, by their file.
func Members(t *testing.T, extension string) map[string][]map[string]string {
	byFile := map[string][]map[string]string{}
	for _, row := range samples.Table(t, samples.Corpus(t, "data/pac/members.tsv")) {
		if strings.HasSuffix(row["member"], extension) {
			byFile[row["file"]] = append(byFile[row["file"]], row)
		}
	}
	return byFile
}

// CheckCorpus compares each real member of a kind with its tables, without and with
// its template, and lays it out anew with write.
func CheckCorpus(t *testing.T, kind *doc.Kind, extension string, write func(doc.Doc) ([]byte, error)) {
	for file, members := range Members(t, extension) {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			plain, want := Real(t, kind, file), table(t, file+".plain")
			for _, m := range members {
				name := m["member"]
				ExpectRows(t, name, Rows(plain.Doc(name)), want[name])
				data, err := write(plain.Doc(name))
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				if m["rebuild"] == "exact" && !bytes.Equal(data, plain.Data(name)) {
					t.Errorf("%s does not come back byte for byte", name)
				}
				ExpectRows(t, name+", rebuilt", Rows(New(t, kind, name, data).Doc("")), want[name])
			}
			if members[0]["template"] == "" {
				return
			}
			named, want := Real(t, kind, file, members[0]["template"]), table(t, file+".named")
			for _, m := range members {
				ExpectRows(t, m["member"]+", by name", Rows(named.Doc(m["member"])), want[m["member"]])
			}
		})
	}
}

func table(t *testing.T, name string) map[string][]string {
	unescape, rows := strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\n`, "\n"), map[string][]string{}
	for _, row := range samples.Table(t, samples.Corpus(t, "data/pac/"+name+".tsv.gz")) {
		rows[row["member"]] = append(rows[row["member"]], row["path"]+"\t"+row["type"]+"\t"+unescape.Replace(row["value"]))
	}
	return rows
}

// Damage gives each byte of a sample several wrong values. Whatever then still opens
// is walked, compared, merged and edited, and what that stores must open again.
func Damage(t *testing.T, kind *doc.Kind, name string, edits ...string) {
	numTried := 0
	for _, withTypes := range []bool{false, true} {
		sound := Sample(t, kind, name, withTypes)
		for at, b := range sound.Data("") {
			for _, wrong := range []byte{b ^ 1, b + 8, b - 16, 0xFF} {
				if numTried++; numTried%damageStride != 0 {
					continue
				}
				data := bytes.Clone(sound.Data(""))
				data[at] = wrong
				Survive(t, New(t, kind, name, data, sound.Types...), Sample(t, kind, name, withTypes), edits...)
			}
		}
	}
}

// Survive is what Damage does with one file. It changes both.
func Survive(t testing.TB, damaged, sound *File, edits ...string) {
	if _, err := damaged.Member("").Open(t.Context()); err != nil {
		return
	}
	for _, n := range doc.Leaves(damaged.Doc("").Root()) {
		doc.AboutOf(n)
	}
	if _, err := Merge(sound, sound, damaged); err == nil {
		sound.Doc("")
	}
	if damaged.Edit(edits...) == nil {
		damaged.Report()
		damaged.Doc("")
	}
}
