package outfile

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createNameless has the system delete the file with its last handle, since an open file must keep its name here.
func createNameless(dir string) (*os.File, error) {
	name := filepath.Join(cmp.Or(dir, os.TempDir()), ".injecbench-"+rand.Text()+".tmp")
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
