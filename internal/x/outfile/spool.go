package outfile

import (
	"io"
	"os"
	"sync/atomic"
)

// A Spool keeps data on disk in a file that has no name, so that nothing can mistake it for output,
// and nothing is left of it however the process ends. It is safe for concurrent use.
type Spool struct {
	file *os.File
	size atomic.Int64
}

// An Extent is where a Spool keeps one piece of data.
type Extent struct{ offset, length int64 }

// NewSpool takes its space from the disk that holds dir, or that of temporary files if dir is "".
func NewSpool(dir string) (*Spool, error) {
	file, err := createNameless(dir)
	if err != nil {
		return nil, cause(err)
	}
	return &Spool{file: file}, nil
}

// Put stores data.
func (s *Spool) Put(data []byte) (Extent, error) {
	length := int64(len(data))
	at := Extent{offset: s.size.Add(length) - length, length: length}
	_, err := s.file.WriteAt(data, at.offset)
	return at, cause(err)
}

// Get returns what Put stored.
func (s *Spool) Get(at Extent) ([]byte, error) {
	data := make([]byte, at.length)
	_, err := s.file.ReadAt(data, at.offset)
	return data, cause(err)
}

// Reader is Get for data that need not be in memory at once.
func (s *Spool) Reader(at Extent) io.Reader { return io.NewSectionReader(s.file, at.offset, at.length) }

// Close discards the data.
func (s *Spool) Close() { _ = s.file.Close() }
