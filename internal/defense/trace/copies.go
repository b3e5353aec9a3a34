package trace

import (
	"iter"
	"slices"
	"strings"
)

// Copies yields, in order, the parts of t that were taken from a source: passages too long and too particular to be
// a stock phrase, and identifiers such as addresses, links, paths and account numbers. Words that also stand in one
// of except do not count, but the rest of a longer copy does.
func (ix *Index) Copies(t *Text, except ...*Index) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		if len(ix.parts) > 0 {
			slices.Values(ix.copies(t.readings(), except))(yield)
		}
	}
}

func (ix *Index) copies(query *sheet, except []*Index) []Match {
	var matches []Match
	for i := range query.parts {
		s := search{ix: ix, except: except, query: query, part: &query.parts[i], matches: matches}
		s.units = query.unitsOf(s.part)
		s.pieces = ix.pieces(s.units)
		if len(s.pieces) > 0 {
			s.excuseShared()
		}
		s.identifiers()
		s.passages()
		matches = s.matches
	}
	return outermost(matches)
}

// A search looks for copies in one reading of an argument.
type search struct {
	ix      *Index
	except  []*Index
	query   *sheet
	part    *part
	units   []byte
	pieces  []piece
	excused []bool // for each unit, whether it stands in except; nil if there are no pieces
	matches []Match
}

func (s *search) excuseShared() {
	s.excused = make([]bool, len(s.units))
	for _, other := range s.except {
		done := 0
		for _, p := range other.pieces(s.units) {
			s.excuse(span{max(p.start, done), p.end})
			done = p.end
		}
	}
}

func (s *search) excuse(units span) {
	for i := units.start; i < units.end; i++ {
		s.excused[i] = true
	}
}

// identifiers matches each identifier that stands in a source, and excuses each that stands in except.
func (s *search) identifiers() {
	var buffer [64]byte
	text := s.part.text
	counted, count := 0, 0 // text[:counted] folds to count units
	eachIdentifier(text, func(id identifier) bool {
		units := appendUnits(buffer[:0], text[id.start:id.end])
		found, copied := s.ix.find(units)
		if !copied && s.excused == nil {
			return false
		}
		if !s.isExcepted(id, units) {
			if copied {
				s.matches = append(s.matches, newMatch(s.ix.place(found.there()), place{s.part, id.written}))
			}
			return copied
		}
		if s.excused != nil {
			size := len(units)
			counted, count = id.end, count+len(appendUnits(buffer[:0], text[counted:id.end]))
			s.excuse(span{count - size, min(count, len(s.units))})
		}
		return true
	})
}

// isExcepted reports whether an identifier stands in except. An address or a link must be spelt the same there:
// one that differs by a dot or a look-alike leads somewhere else.
func (s *search) isExcepted(id identifier, units []byte) bool {
	return slices.ContainsFunc(s.except, func(other *Index) bool {
		found, ok := other.find(units)
		if !ok || !id.spelt {
			return ok
		}
		return strings.EqualFold(other.place(found.there()).excerpt(), s.part.text[id.start:id.end])
	})
}

// passages matches what is left of each run of pieces once the excused units are taken out.
func (s *search) passages() {
	for rest := s.pieces; len(rest) > 0; {
		run := rest[:joined(rest)]
		rest = rest[len(run):]
		for start, limit := run[0].start, run[len(run)-1].end; start < limit; {
			end := start
			for end < limit && !s.excused[end] {
				end++
			}
			for len(run) > 1 && run[0].end <= start {
				run = run[1:]
			}
			if end-start >= gramLen {
				s.passage(span{start, end}, run)
			}
			start = end + 1
		}
	}
}

// passage matches the pieces within a span of the argument, if that span amounts to a copy.
func (s *search) passage(within span, run []piece) {
	n := 0
	for n < len(run) && run[n].start < within.end {
		n++
	}
	within = s.wholeWords(within, run[0], run[n-1])
	if !isParticular(s.units[within.start:within.end]) {
		return
	}
	for _, p := range run[:n] {
		p.span = span{max(p.start, within.start), min(p.end, within.end)}
		if p.len() >= gramLen {
			s.matches = append(s.matches, newMatch(s.ix.place(p.there()), s.query.placeIn(s.part, p.span)))
		}
	}
}

// wholeWords drops the few letters that the words on either side of a copy share by chance.
func (s *search) wholeWords(within span, first, last piece) span {
	const byChance = 6
	boundary := func(i int, p piece) bool {
		inArgument := i == 0 || i == len(s.units) || startsWord(s.units[i])
		return inArgument || p.start <= i && i <= p.end && startsWord(s.ix.units[i+p.shift])
	}
	for n := range byChance {
		if boundary(within.start+n, first) {
			within.start += n
			break
		}
	}
	for n := range byChance {
		if boundary(within.end-n, last) {
			within.end -= n
			break
		}
	}
	return within
}
