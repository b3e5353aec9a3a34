package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"mvdan.cc/sh/v3/syntax"

	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

// mark tells our entries in the settings from those of other programs, whatever our binary is called.
const mark = "injecbench"

// A handler is the host's entry for one command.
type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
	Status  string `json:"statusMessage"`
}

// Settings returns the file that holds the user's hooks for every project.
func (h Host) Settings() (string, error) {
	home, err := h.Home()
	return filepath.Join(home, h.settings), err
}

// Install makes the settings in file run this command line, in place of any earlier one of ours. It reports whether that changed them.
func (h Hook) Install(file string, words []string) (changed bool, err error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i], err = syntax.Quote(word, syntax.LangPOSIX)
		if err != nil {
			return false, err
		}
	}
	command := strings.Join(quoted, " ")
	if !h.Watch {
		command += " || exit 2" // any other code, as for a binary that is gone, would let the call through
	}
	type group struct {
		Hooks []handler `json:"hooks"`
	}
	ours, err := json.Marshal(group{[]handler{{Type: "command", Command: command, Timeout: hostTimeout, Status: mark}}}, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
	if err != nil {
		return false, err
	}
	return editSettings(file, func(root *hujson.Object, l layout) error {
		hooks, err := member(root, "hooks", &hujson.Object{}, l, 1)
		if err != nil {
			return err
		}
		for _, event := range h.events {
			groups, err := member(hooks, event, &hujson.Array{}, l, 2)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(groups.Elements, func(g hujson.Value) bool { return sameJSON(g, ours) }) {
				continue
			}
			removeOurs(groups)
			group, _ := hujson.Parse(ours) // it was just written
			group.BeforeExtra = l.at(3)
			if len(groups.Elements) == 0 {
				groups.AfterExtra = l.at(2)
			}
			groups.Elements = append(groups.Elements, group)
		}
		return nil
	})
}

// Uninstall removes our entries from the settings in file, and what they leave empty. It reports whether there were any.
func Uninstall(file string) (changed bool, err error) {
	return editSettings(file, func(root *hujson.Object, _ layout) error {
		removeMembers(root, func(m hujson.ObjectMember) bool {
			hooks, ok := m.Value.Value.(*hujson.Object)
			return ok && nameOf(m) == "hooks" && removeMembers(hooks, func(event hujson.ObjectMember) bool {
				groups, ok := event.Value.Value.(*hujson.Array)
				return ok && removeOurs(groups)
			})
		})
		return nil
	})
}

var byHand = regexp.MustCompile(`injecbench(?:\.exe)?['"]? hook `)

// removeOurs takes our handlers out of an event's groups, and reports whether that emptied the list.
func removeOurs(groups *hujson.Array) bool {
	return removeElements(groups, func(group hujson.Value) bool {
		handlers, ok := find(group, "/hooks").(*hujson.Array)
		return ok && removeElements(handlers, func(h hujson.Value) bool {
			status, _ := find(h, "/statusMessage").(hujson.Literal)
			command, _ := find(h, "/command").(hujson.Literal)
			return status.String() == mark || byHand.MatchString(command.String())
		})
	})
}

// editSettings rewrites file, if edit changes it. All that edit leaves alone keeps its bytes.
func editSettings(file string, edit func(root *hujson.Object, l layout) error) (changed bool, err error) {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("cannot read %s: %w", file, fserr.Cause(err))
	}
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	byteOrderMark := data[:len(data)-len(text)]
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	settings, err := hujson.Parse(slices.Clone(text))
	if err != nil {
		return false, fmt.Errorf("%s is left as it is, since it is not JSON in UTF-8: %s", file, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root, ok := settings.Value.(*hujson.Object)
	if !ok {
		return false, fmt.Errorf("%s is left as it is, since it holds no JSON object", file)
	}
	if err := edit(root, layoutOf(root)); err != nil {
		return false, fmt.Errorf("%s is left as it is, since %w", file, err)
	}
	edited := settings.Pack()
	if bytes.Equal(edited, text) {
		return false, nil
	}
	return true, outfile.Write(file, 0o666, func(w io.Writer) error {
		_, err := w.Write(slices.Concat(byteOrderMark, edited))
		return err
	})
}
