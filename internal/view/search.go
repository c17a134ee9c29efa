package view

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/job/find"
)

// nearMatches is how many matches the page gets on each side of its cursor.
const nearMatches = 1000

type searchRecord struct {
	// Skipped counts the matches before these, and More says that there are some after them.
	Matches []byteRange `json:"matches"`
	Skipped int64       `json:"skipped"`
	More    bool        `json:"more"`
	// Damage names the blocks that could not be searched.
	Damage []string `json:"damage"`
}

var errEnough = errors.New("enough matches")

// searchLayer finds "q" in a layer, and gives the matches around the offset "near".
func (s *Server) searchLayer(r *request, layer *tree.Layer) (any, error) {
	query, err := bytesQuery(r.Get("q"), r.Get("as"))
	if err != nil {
		return nil, err
	}
	search, err := find.New(query)
	if err != nil {
		return nil, err
	}
	var record searchRecord
	var before, after []byteRange
	near := r.number("near")
	damage, err := r.eachReadable(layer, tree.Range{End: layer.Size}, func(rest tree.Range, content io.Reader) error {
		return search.InBytes(r.ctx, content, rest.Size(), func(start, end int64) error {
			switch found := (byteRange{rest.Start + start, rest.Start + end}); {
			case len(after) == nearMatches:
				return errEnough
			case found.Start >= near:
				after = append(after, found)
			case len(before) == nearMatches:
				before = append(before[1:], found)
				record.Skipped++
			default:
				before = append(before, found)
			}
			return nil
		})
	})
	if record.More = errors.Is(err, errEnough); record.More {
		err = nil
	}
	record.Matches, record.Damage = append(before, after...), r.explainAll(damage)
	return record, err
}

// bytesQuery takes text, or what as names: "hex", or a little-endian "int32" or "float32".
func bytesQuery(text, as string) (find.Query, error) {
	query := find.Query{Pattern: text, In: []find.Kind{find.Bytes}, Hex: as == "hex"}
	var bits uint32
	switch number := strings.TrimSpace(text); as {
	case "int32":
		base := 10 // or else a leading zero would mean octal
		if strings.Contains(strings.ToLower(number), "0x") {
			base = 0
		}
		n, err := strconv.ParseInt(number, base, 64)
		if err != nil || n < math.MinInt32 || n > math.MaxUint32 {
			return query, fmt.Errorf("%q is no integer of 32 bits, such as -5 or 0x1F0", number)
		}
		bits = uint32(n)
	case "float32":
		f, err := strconv.ParseFloat(number, 32)
		if err != nil {
			return query, fmt.Errorf("%q is no float of 32 bits, such as 1.5", number)
		}
		bits = math.Float32bits(float32(f))
	default:
		return query, nil
	}
	query.Pattern, query.Hex = hex.EncodeToString(binary.LittleEndian.AppendUint32(nil, bits)), true
	return query, nil
}
