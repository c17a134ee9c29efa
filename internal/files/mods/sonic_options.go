package mods

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// optionSchema is the file that tells HedgeModManager which options to show.
type optionSchema struct {
	IniFile string
	Groups  []struct {
		Name     string
		Elements []struct{ Name, DisplayName, Type string }
	}
	Enums map[string][]struct {
		DisplayName string
		Value       any
	}
}

// readOptions returns the folders that each slot may be switched to. The loaders
// never read the schema, so a broken one is only a warning.
func (m *Mod) readOptions(f *INI) map[int][]Include {
	file := m.at(clean(f.Text("Main", "ConfigSchemaFile")))
	if file == nil {
		return nil
	}
	schema, err := readSchema(file.Path)
	if err != nil {
		m.warn(fmt.Errorf("%s: the mod's options cannot be read: %w", file.Path, err))
	}
	if err != nil || fold(clean(schema.IniFile)) != SonicManifest {
		return nil
	}
	options := map[int][]Include{}
	for _, group := range schema.Groups {
		for _, element := range group.Elements {
			number, isInclude := strings.CutPrefix(fold(element.Name), "includedir")
			slot, err := strconv.Atoi(number)
			if fold(group.Name) != "main" || !isInclude || err != nil {
				continue
			}
			for _, choice := range schema.Enums[element.Type] {
				options[slot] = append(options[slot], Include{
					Slot: slot, Folder: includeFolder(textOf(choice.Value)),
					Option: cmp.Or(element.DisplayName, element.Name), Choice: choice.DisplayName,
				})
			}
		}
	}
	return options
}

// readSchema takes comments and trailing commas, as the manager does.
func readSchema(path string) (schema optionSchema, _ error) {
	data, err := readSmall(path)
	if err == nil {
		data, err = decodeText(data)
	}
	if err == nil {
		data, err = hujson.Standardize(append(data, '\n'))
	}
	if err != nil {
		return schema, err
	}
	return schema, json.Unmarshal(data, &schema)
}

// textOf spells a value that may be a number or null.
func textOf(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}
