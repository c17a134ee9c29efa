package decompress

import (
	"bytes"
	"context"
	"fmt"
	"regexp"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/restype"
)

// pac201Reader reads a Sonic Lost World archive, with the split files beside it.
type pac201Reader struct{ pacSet }

// A tally is what the files of one archive have used of the tables limit so far.
type tally struct{ tables, names int64 }

func sniffPAC201(f *File, head []byte) (reader, error) {
	if !bytes.HasPrefix(head, []byte("PACx201")) {
		return nil, nil
	}
	return &pac201Reader{pacSet{file: f}}, nil
}

func (r *pac201Reader) spec() string { return "pac_201" }

func (r *pac201Reader) layers() ([]*Layer, error) {
	r.root = r.file.first
	var err error
	if r.splitNames, err = readSplitList(r.root); err != nil {
		return nil, err
	}
	finder := splitFinder{pacSet: &r.pacSet, digits: 2, inspect: func(layer *Layer) (uint32, bool, error) {
		names, err := readSplitList(layer)
		return 0, len(names) > 0, err
	}}
	for _, name := range r.splitNames {
		finder.add(name)
	}
	return r.splits, nil
}

var splitName201 = regexp.MustCompile(`(?i)\.pac(201)?\.\d\d$`)

func (r *pac201Reader) isSplitFile() bool {
	if !splitName201.MatchString(r.file.options.Name) {
		return false
	}
	names, err := readSplitList(r.file.first)
	return err == nil && len(names) == 0
}

func (r *pac201Reader) readTables(a *Archive) error {
	a.Version, a.Game, a.Codec = "201", "Sonic Lost World", "none"
	var parts []pacPart
	var spent tally
	var merged mergedMembers
	for i, layer := range append([]*Layer{r.root}, r.splits...) {
		part, err := r.readPart(a, layer, &spent, &merged)
		if err != nil && (i == 0 || fault.From(err).Kind == ErrLimit) {
			return err
		}
		part.layer, part.err = layer, err
		parts = append(parts, part)
	}
	r.addMembers(a, parts)
	if merged.overLimit != nil {
		return merged.overLimit
	}
	a.sources = append(a.sources, merged.sources...)
	return r.file.checkExpansion(merged.sources...)
}

func (r *pac201Reader) readPart(a *Archive, layer *Layer, spent *tally, merged *mergedMembers) (pacPart, error) {
	image, err := readPAC201(layer)
	if err != nil {
		return pacPart{}, err
	}
	a.endsAt(layer, int64(image.Header.LenFile))
	spent.tables += image.tablesSize()
	if err := r.file.checkTableSize(spent.tables); err != nil {
		return pacPart{}, err
	}
	entries, err := image.entries(spent)
	if err != nil {
		return pacPart{}, fault.InLayer(err, layer.Name)
	}
	pointers, err := image.pointers()
	if err != nil {
		return pacPart{}, fault.InLayer(err, layer.Name)
	}
	place := func(targets []*Member) {
		for i, entry := range entries {
			if m := targets[i]; m != nil {
				image.place(m, &entry)
			}
		}
		merged.rebuild(image, pointers, targets)
	}
	return pacPart{entries: entries, place: place}, nil
}

// A PAC 201 has no checksums.
func (r *pac201Reader) checkSums(context.Context, *Archive, *findings) {}

func (r *pac201Reader) checkTables(a *Archive, found *findings) {
	a.warnOfTails(found)
	checkResourceTypes(a, found, restype.IsKnown) // Lost World has types that later games do not
	for _, layer := range append([]*Layer{r.root}, r.splits...) {
		image, err := readPAC201(layer)
		if err == nil && image.Block != nil { // the error was reported on opening
			found.fail(fault.InLayer(image.check(), layer.Name))
		}
	}
}

// check reads what the game follows and the members do not need.
func (p *pac201) check() error {
	const headerSize = 16
	if want := p.Header.LenFile - headerSize; p.Block.LenBlock != want {
		return faultAt(p.layer.Name, "block.len_block", "says %d bytes, but len_file leaves %d", p.Block.LenBlock, want)
	}
	table, err := p.Block.ProxyTable()
	if table == nil || err != nil {
		return fault.At(err, "block", -1)
	}
	proxies, err := table.Proxies()
	if err != nil {
		return fault.At(err, "block.proxy_table", -1)
	}
	for i, proxy := range proxies {
		if !p.isString(int64(proxy.OfsKey)) || !p.isString(int64(proxy.OfsStem)) {
			return faultAt(p.layer.Name, fmt.Sprint("block.proxy_table.proxies.", i), "points outside the string table")
		}
	}
	return nil
}
