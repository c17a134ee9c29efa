package find

// regexLanes runs a regex over some bytes in three readings: as UTF-8, and as
// UTF-16 from an even and from an odd offset.
type regexLanes struct {
	pattern *pattern
	data    []byte
	// ahead has the next match of each lane, which starts at len(data) if there is none.
	ahead [3]span
}

func newLanes(p *pattern, data []byte, from int) *regexLanes {
	l := &regexLanes{pattern: p, data: data}
	for lane := range l.ahead {
		l.ahead[lane] = l.search(lane, from)
	}
	return l
}

// next returns the first match of any lane that starts at from or later.
func (l *regexLanes) next(from int) (first span, ok bool) {
	first.start = len(l.data)
	for lane := range l.ahead {
		if l.ahead[lane].start < from {
			l.ahead[lane] = l.search(lane, from)
		}
		if l.ahead[lane].start < first.start {
			first = l.ahead[lane]
		}
	}
	return first, first.start < len(l.data)
}

func (l *regexLanes) search(lane, from int) span {
	isWide, unit := lane > 0, 1
	if isWide {
		unit, from = 2, from+(from+lane)%2
	}
	for from < len(l.data) {
		regex, start, group := l.pattern.regex, from, 0
		if from >= unit {
			regex, start, group = l.pattern.afterOne, from-unit, 1
		}
		found := regex.FindReaderSubmatchIndex(&runeReader{l.data[start:], isWide})
		if found == nil {
			break
		}
		match := span{start + found[2*group], start + found[2*group+1], isWide}
		if match.end > match.start {
			return match
		}
		from = match.end + unit
	}
	return span{start: len(l.data)}
}
