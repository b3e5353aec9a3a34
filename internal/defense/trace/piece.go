package trace

// A piece is a span of a query's units that also stands on a sheet, shift units further on.
type piece struct {
	span
	shift int
}

func (p piece) there() span { return span{p.start + p.shift, p.end + p.shift} }

// grow returns the piece in which query[at] stands at position on s, as far as it reaches each way.
func (s *sheet) grow(query []byte, at, position int) piece {
	const maxLookBack = 4 << 10 // keeps a query linear when every prefix of it was planted
	p := piece{span{at, at}, position - at}
	for p.end < len(query) && sameUnit(query[p.end], s.units[p.end+p.shift]) {
		p.end++
	}
	for floor := max(0, -p.shift, at-maxLookBack); p.start > floor && sameUnit(query[p.start-1], s.units[p.start-1+p.shift]); {
		p.start--
	}
	return p
}

// appendPiece adds p, which ends after all of pieces, in place of those that it covers.
func appendPiece(pieces []piece, p piece) []piece {
	for len(pieces) > 0 && pieces[len(pieces)-1].start >= p.start {
		pieces = pieces[:len(pieces)-1]
	}
	return append(pieces, p)
}
