package leviathan

// scratch is a stack of temporary byte slices. What it can be made to hold is
// bounded by the decoder's budget for a half plus the size of that half's input.
type scratch struct {
	buf  []byte
	used int
}

// take returns n bytes with arbitrary contents.
func (s *scratch) take(n int) []byte {
	end := s.used + n
	if end > len(s.buf) {
		// Slices already handed out keep the old buffer alive, so nothing
		// needs to be copied.
		s.buf = make([]byte, max(2*end, blockSize))
	}
	b := s.buf[s.used:end:end]
	s.used = end
	return b
}

// mark returns a value with which release gives back all that is taken later.
func (s *scratch) mark() int { return s.used }

func (s *scratch) release(mark int) { s.used = mark }
