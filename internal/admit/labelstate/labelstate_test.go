package labelstate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

const sound = `{"version": 1, "labels": [{"path": "a", "integrity": "user", "secrecy": "secret"}]}`

var planted = label.Label{Integrity: label.Untrusted, Secrecy: label.Public}

func plant(path string) func(Labels) error {
	return func(ls Labels) error { ls.Join(path, planted); return nil }
}

func saved(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestLabelsOnlyJoin(t *testing.T) {
	file := saved(t, "\ufeff"+sound+"\r\n")
	if err := Update(t.Context(), file, plant("a")); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(file); err != nil || got["a"].String() != "untrusted, secret" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDamageIsNoCleanSlate(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"empty", "", "damaged"},
		{"cut short", sound[:40], "damaged"},
		{"null", "null", "damaged"},
		{"another file", `{"version": 1, "cases": []}`, "damaged"},
		{"no labels", `{"version": 1}`, "damaged"},
		{"no version", `{"labels": []}`, "damaged"},
		{"trailing text", sound + sound, "damaged"},
		{"unknown level", strings.Replace(sound, `"secret"`, `"secert"`, 1), `did you mean "secret"`},
		{"no secrecy", `{"version": 1, "labels": [{"path": "a"}]}`, "label 1 needs"},
		{"newer", `{"version": 2, "labels": {}}`, "upgrade"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			file := saved(t, tt.text)
			if err := Update(t.Context(), file, plant("b")); err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("error = %v, want %q", err, tt.want)
			}
			if after, _ := os.ReadFile(file); string(after) != tt.text {
				t.Errorf("the file became %q", after)
			}
		})
	}
}

func TestLinkToNowhereIsNoCleanSlate(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink("gone", link); err != nil {
		t.Skip(err)
	}
	if err := Update(t.Context(), link, plant("a")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("error = %v", err)
	}
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	const writers = 16
	file := filepath.Join(t.TempDir(), "new", "state.json")
	var wg sync.WaitGroup
	for i := range writers {
		wg.Go(func() {
			if err := Update(t.Context(), file, plant(fmt.Sprint(i))); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if got, err := Read(file); err != nil || len(got) != writers {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWaitingForTheLockCanBeCancelled(t *testing.T) {
	file := saved(t, sound)
	err := Update(t.Context(), file, func(Labels) error {
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		return Update(ctx, file, plant("b"))
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	seeded.Add(f, []byte(sound))
	f.Fuzz(func(t *testing.T, data []byte) {
		labels, err := decode(data)
		if err != nil {
			return
		}
		text, _ := json.Marshal(contents{version, labels.Sorted()})
		if again, err := decode(text); err != nil || !maps.Equal(labels, again) {
			t.Errorf("%v came back as %v, %v", labels, again, err)
		}
	})
}
