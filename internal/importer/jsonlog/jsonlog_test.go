package jsonlog_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestFiles(t *testing.T) {
	packed := gzipped("{}\n" + strings.Repeat(`{"a": 1}`+"\n", 3))
	for _, tt := range []struct{ name, file, text, want string }{
		{"lines and lists", "f", "{}\n\n[1,\n {\n}]\n[]", "f:1 {} | f:3, element 1 1 | f:4, element 2 {} | f:6 []"},
		{"gzip", "f.GZ", gzipped(`"é"`), "f.GZ:1 é"},
		{"gzip that is cut", "f.gz", packed[:12], `f.gz:1: the archive is cut short: copy it again, or import what "gzip -dc" recovers`},
		{"UTF-16", "f", "\xff\xfe\"\x00\xe9\x00\"\x00", "f:1 é"},
		{"half a surrogate pair", "f", `"\ud83d!"`, "f:1 \ufffd!"},
		{"Windows-1252", "f", "{\n\"a\": \"jos\xe9\"\n}", `f:2: byte 0xe9 is not text in UTF-8: save the file as UTF-8, as with "iconv -f windows-1252 -t utf-8" if that is its encoding`},
		{"Windows-1252 after a byte-order mark", "f", "\ufeff\"\x80\"", `f:1: byte 0x80 is not text in UTF-8: save the file as UTF-8, as with "iconv -f windows-1252 -t utf-8" if that is its encoding`},
		{"constants", "f", `{"\\": NaN, "\" NaN": [-Infinity, Infinity, -1]}`, `f:1 {"\\":"NaN","\" NaN":["-Infinity","Infinity",-1]}`},
		{"a last line that is cut inside a character", "f", "{}\n{\"a\": \"\xc3", "f:1 {} | f:2: the last line is cut short"},
		{"a last line that is cut in a list", "f", "{}\n[{}, {\"a", "f:1 {} | f:2, element 1 {} | f:2: the last line is cut short"},
		{"an only line that is cut", "f", `{"a": 1`, "f:1: not valid JSON: unexpected EOF"},
		{"a list of several lines that is cut", "f", "{}\n[{},\n{", "f:1 {} | f:2, element 1 {} | f:3: not valid JSON: unexpected EOF"},
		{"a cut line before the last", "f", "{}\n{\"a\":\n{}\n", "f:1 {} | f:3: not valid JSON: unexpected EOF"},
		{"too many values", "f", `{"a": [` + strings.Repeat("0,", 4_000_000) + "0]}", "f:1: " + jsonlog.ErrTooLarge.Error()},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.WriteFile(tt.file, []byte(tt.text), 0o600); err != nil {
				t.Fatal(err)
			}
			var got []string
			for record, err := range jsonlog.File(tt.file) {
				if err != nil {
					got = append(got, err.Error())
				} else {
					got = append(got, fmt.Sprint(record.Place, " ", record.Text()))
				}
			}
			if strings.Join(got, " | ") != tt.want {
				t.Errorf("got  %.300s\nwant %s", strings.Join(got, " | "), tt.want)
			}
		})
	}
}

func TestConstantsAnywhereInALongLine(t *testing.T) {
	const tail = `\"",-Infinity,"NaN"]`
	for shift := range len(tail) + 4 {
		line := `["` + strings.Repeat("x", 64<<10-shift) + tail
		var got []string
		for record, err := range jsonlog.Records("f", strings.NewReader(line)) {
			if err != nil {
				t.Fatalf("shifted by %d: %v", shift, err)
			}
			got = append(got, strings.TrimLeft(record.Text(), "x"))
		}
		if text := strings.Join(got, " "); text != `" -Infinity NaN` {
			t.Errorf("shifted by %d: got %s", shift, text)
		}
	}
}

type endless string

func (e endless) Read(into []byte) (int, error) { return copy(into, e), nil }

func TestAListIsStreamedAndAValueIsLimited(t *testing.T) {
	if testing.Short() {
		t.Skip("its input takes the race detector many minutes")
	}
	element, size := `"`+strings.Repeat("x", 1000)+`",`, 0
	for _, err := range jsonlog.Records("f", io.MultiReader(strings.NewReader("["), endless(element+"\n"))) {
		size += len(element)
		if err != nil {
			t.Fatal(err)
		}
		if size > jsonlog.MaxBytes+1<<20 {
			break
		}
	}
	for _, err := range jsonlog.Records("f", io.MultiReader(strings.NewReader(`{"a": [`), endless(element+"\n"))) {
		if err == nil || !strings.Contains(err.Error(), "128 MiB") {
			t.Errorf("got %v", err)
		}
	}
}
