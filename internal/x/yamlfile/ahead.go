package yamlfile

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"
)

// A readAhead has the next few pieces parsed on other cores, since one parser cannot keep them all at work.
type readAhead struct {
	cutter *cutter
	pieces []*piece
}

// fill leaves at least one piece waiting. It goes by their size, so a long document is the last that it takes.
func (r *readAhead) fill(ctx context.Context) {
	for room, i := runtime.GOMAXPROCS(0)*2*r.cutter.size, 0; room > 0; i++ {
		if i == len(r.pieces) {
			p := r.cutter.next()
			p.parsed = sync.OnceValues(func() ([]*yaml.Node, bool) { return p.parseAlone(ctx) })
			go p.parsed()
			r.pieces = append(r.pieces, p)
		}
		if r.pieces[i].last {
			return
		}
		room -= len(r.pieces[i].text)
	}
}

func (r *readAhead) next() *piece {
	if len(r.pieces) == 0 {
		return r.cutter.next()
	}
	p := r.pieces[0]
	r.pieces = slices.Delete(r.pieces, 0, 1)
	return p
}
