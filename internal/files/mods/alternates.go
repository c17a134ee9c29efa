package mods

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
)

// An Alternate is an option of a Mass Effect mod.
type Alternate struct {
	Name, Condition string
	// IsOpen is set if the player chooses, or the condition cannot be worked out.
	IsOpen bool
	// IsApplied is set if the mod's Files have it. An open one is applied if that is its default.
	IsApplied bool
	// Files are the names of those that it would install or leave out.
	Files []string
}

// fields are the keys of one alternate, folded.
type fields map[string]string

var errBrackets = errors.New("its brackets or quotes do not pair up")

// splitOutside cuts text at the commas that are in no brackets or quotes.
func splitOutside(text string) (parts []string, _ error) {
	depth, isQuoted, start := 0, false, 0
	for i, c := range text {
		switch {
		case c == '"':
			isQuoted = !isQuoted
		case isQuoted:
		case c == '(':
			depth++
		case c == ')' && depth == 0:
			return nil, errBrackets
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	if depth > 0 || isQuoted {
		return nil, errBrackets
	}
	return slices.DeleteFunc(append(parts, text[start:]), func(part string) bool { return strings.TrimSpace(part) == "" }), nil
}

func unbracket(text string) string {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		return text[1 : len(text)-1]
	}
	return text
}

// parseAlternates reads ((Key=Value,Key="a, (b)"),(...)).
func parseAlternates(text string) (all []fields, _ error) {
	if _, err := splitOutside(text); err != nil {
		text += ")" // a real mod lacks the last one
	}
	text = unbracket(text)
	if text != "" && !strings.HasPrefix(strings.TrimSpace(text), "(") {
		text = "(" + text + ")"
	}
	groups, err := splitOutside(text)
	if err != nil {
		return nil, err
	}
	for _, group := range groups {
		pairs, err := splitOutside(unbracket(group))
		if err != nil {
			return nil, err
		}
		alt := fields{}
		for _, pair := range pairs {
			key, value, _ := strings.Cut(pair, "=")
			alt[fold(strings.TrimSpace(key))] = unquote(strings.TrimSpace(value))
		}
		if alt["condition"] == "" || alt["modoperation"] == "" {
			return nil, errors.New("an item lacks its Condition or its ModOperation")
		}
		all = append(all, alt)
	}
	return all, nil
}

func (in *installation) applyAlternates(job string) error {
	for _, key := range []string{"altfiles", "altdlc"} {
		v := in.f.get(job, key)
		all, err := parseAlternates(v.text)
		if err != nil {
			return in.f.errorAt(v.line, "%s: %v", key, err)
		}
		for _, alt := range all {
			if err := in.applyAlternate(v.line, job, alt); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *installation) applyAlternate(line int, job string, alt fields) error {
	copies, isKnown := in.copiesOf(job, alt)
	holds, isResolved := in.holds(alt)
	a := Alternate{Name: cmp.Or(alt["friendlyname"], alt["description"]), Condition: alt["condition"], IsApplied: holds && isKnown, IsOpen: !isResolved || !isKnown}
	for _, c := range copies {
		if leadsOut(c.source) || leadsOut(c.target) {
			return in.f.errorAt(line, "the alternate %.60q leads out of the mod or the game", a.Name)
		}
		if !c.isFolder {
			a.Files = append(a.Files, path.Base(c.target))
		} else {
			for rest := range in.under(c.source) {
				a.Files = append(a.Files, path.Base(rest))
			}
		}
		switch {
		case !a.IsApplied:
		case c.isFolder:
			in.copyFolder(line, job, c.source, c.target)
		case c.source == "":
			in.put(job, c.target, nil)
		default:
			in.copyFile(line, job, c.source, c.target)
		}
	}
	in.Alternates = append(in.Alternates, a)
	if what := "the option \"" + a.Name + "\", which is left to the player"; a.IsOpen && !isKnown {
		in.leaveUncompared(what, alt["modoperation"])
	} else if a.IsOpen {
		in.leaveUncompared(what, a.Files...)
	}
	return nil
}

// A copying is one step of an alternate. Without a source it leaves the target out.
type copying struct {
	source, target string
	isFolder       bool
}

func (in *installation) copiesOf(job string, alt fields) (copies []copying, isKnown bool) {
	switch strings.ToUpper(alt["modoperation"]) {
	case "OP_NOTHING":
	case "OP_NOINSTALL":
		copies = []copying{{target: clean(alt["modfile"])}}
	case "OP_SUBSTITUTE", "OP_INSTALL":
		copies = []copying{{source: clean(cmp.Or(alt["substitutefile"], alt["altfile"], alt["modaltfile"])), target: clean(alt["modfile"])}}
	case "OP_ADD_CUSTOMDLC", "OP_ADD_FOLDERFILES_TO_CUSTOMDLC":
		copies = []copying{{clean(alt["modaltdlc"]), clean(alt["moddestdlc"]), true}}
	case "OP_ADD_MULTILISTFILES_TO_CUSTOMDLC", "OP_APPLY_MULTILISTFILES":
		from, to := clean(alt["multilistrootpath"]), clean(cmp.Or(alt["moddestdlc"], alt["multilisttargetpath"]))
		for _, name := range in.f.List(job, "multilist"+alt["multilistid"]) {
			copies = append(copies, copying{source: path.Join(from, clean(name)), target: path.Join(to, clean(name))})
		}
	default:
		return nil, false
	}
	return copies, true
}

// holds works out a condition. One that it cannot resolve holds if that is the default.
func (in *installation) holds(alt fields) (holds, isResolved bool) {
	condition := strings.ToUpper(alt["condition"])
	byDefault := fold(alt["checkedbydefault"]) == "true"
	switch {
	case alt["dependsonkeys"] != "":
		return byDefault, false
	case condition == "COND_ALWAYS":
		return true, true
	case !in.knowsGame:
		return byDefault, false
	}
	listed := splitList(unbracket(alt["conditionaldlc"]), ";")
	present, asWanted := 0, 0
	for _, item := range listed {
		name := strings.TrimLeft(item, "+-")
		isPresent := in.present[fold(cmp.Or(folderOfHeader(name), name))]
		if isPresent {
			present++
		}
		if isPresent != strings.HasPrefix(item, "-") {
			asWanted++
		}
	}
	switch condition {
	case "COND_DLC_PRESENT", "COND_ANY_DLC_PRESENT":
		return present > 0, true
	case "COND_ALL_DLC_PRESENT":
		return present == len(listed), true
	case "COND_DLC_NOT_PRESENT", "COND_ANY_DLC_NOT_PRESENT":
		return present < len(listed), true
	case "COND_ALL_DLC_NOT_PRESENT":
		return present == 0, true
	case "COND_SPECIFIC_DLC_SETUP":
		return asWanted == len(listed), true
	}
	return byDefault, false
}
