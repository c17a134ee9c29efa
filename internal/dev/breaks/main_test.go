package main

import "testing"

func TestOnlyNamedBreaksPass(t *testing.T) {
	const changelog = "# Changelog\n\n## Next\n\n`gen.Header.Size` and `decompress.File.Close` are gone.\n\n## Older\n\n`gen.Old` is gone.\n"
	for line, passes := range map[string]bool{
		"":                                      true,
		"- ./gen.Header.Size: removed":          true,
		"- ./decompress.(*File).Close: removed": true,
		"- ./gen.Header: removed":               false,
		"- ./gen.Header.Sizes: removed":         false,
		"- ./gen.Old: changed from int to bool": false,
	} {
		if got := unnamed(line+"\n", changelog); (got == nil) != passes {
			t.Errorf("%q gives %q", line, got)
		}
	}
}
