package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/injecbench/injecbench/internal/corpus"
)

// showProgress keeps a status line up to date on w until stop is called. It shows nothing in a pipe or
// a file, or for work that is soon over.
func showProgress(w io.Writer, status func() string) (stop func()) {
	if !isTerminal(w) {
		return func() {}
	}
	done := make(chan struct{})
	var shown sync.WaitGroup
	shown.Go(func() {
		for width := 0; ; {
			select {
			case <-time.After(250 * time.Millisecond):
				line := status()
				width = max(width, len(line))
				fmt.Fprintf(w, "\r%-*s", width, line)
			case <-done:
				if width > 0 {
					fmt.Fprintf(w, "\r%*s\r", width, "")
				}
				return
			}
		}
	})
	return func() {
		close(done)
		shown.Wait()
	}
}

func loadingStatus(set *corpus.Set) string {
	p := set.Progress()
	return fmt.Sprintf("%d cases, %d of %d files", p.Cases, p.Files, p.TotalFiles)
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
