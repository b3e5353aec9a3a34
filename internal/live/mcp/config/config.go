// Package config reads the list of MCP servers that Claude Desktop, Claude Code, Cursor and VS Code keep, and works
// out which credentials and variables belong to which server.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/injecbench/injecbench/internal/x/fserr"
)

// marker tells a server's processes which file they were started from, so that one which lists the proxy cannot start it for ever.
const marker = "INJECBENCH_PROXY_CONFIG"

// A File is a configuration that has been read.
type File struct {
	Path    string   // absolute
	Servers []Server // by name
}

// A Server is one entry, with its variables expanded.
type Server struct {
	Name     string // has no "__" and does not end in "_", so it can be told from a tool's name that follows it
	Disabled bool
	Fault    error    // why it cannot be started
	Ignored  []string // keys that mean nothing here
	Local    bool     // its paths are this machine's

	Command string
	Args    []string
	Dir     string
	Env     []string // all of its environment

	URL     string
	SSE     bool // it speaks the transport that came before Streamable HTTP
	Headers map[string]string

	Credentials []string
	variables   []string // of ours, that it expands
	unset       []string // that it does not want
}

// An entry is a server as it is written.
type entry struct {
	Type     string                    `json:"type"`
	Command  string                    `json:"command"`
	Args     []scalar                  `json:"args"`
	Cwd      string                    `json:"cwd"`
	Env      map[string]*scalar        `json:"env"` // null removes a variable
	EnvFile  string                    `json:"envFile"`
	URL      string                    `json:"url"`
	Headers  map[string]scalar         `json:"headers"`
	Disabled bool                      `json:"disabled"`
	Enabled  *bool                     `json:"enabled"`
	Local    *bool                     `json:"local"`
	Other    map[string]jsontext.Value `json:",embed"`
}

// A scalar is text, though it may be written as a number or a boolean.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '0', 't', 'f':
		*s = scalar(data)
		return nil
	default:
		return json.Unmarshal(data, (*string)(s))
	}
}

// Load reads a file. What keeps just one server from starting, such as a variable that is not set, is that server's Fault.
func Load(path string) (*File, error) {
	data, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, fserr.Cause(err))
	}
	f := new(File)
	f.Path, err = filepath.Abs(path)
	if err == nil {
		err = f.read(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}

var gap = regexp.MustCompile(`[^A-Za-z0-9-]+`)

func (f *File) read(data []byte) error {
	if os.Getenv(marker) == f.Path {
		return errors.New("it starts this proxy itself (keep the servers in a file of their own)")
	}
	entries, err := decode(data)
	if err != nil {
		return err
	}
	written := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		name := strings.Trim(gap.ReplaceAllString(key, "_"), "_")
		if name == "" {
			return fmt.Errorf("server %.60q needs an ASCII letter or a digit in its name", key)
		}
		if other, taken := written[name]; taken {
			return fmt.Errorf("servers %.60q and %.60q would both be called %s (rename one)", other, key, name)
		}
		written[name] = key
		f.Servers = append(f.Servers, entries[key].server(name, workspaceOf(f.Path)))
	}
	if !slices.ContainsFunc(f.Servers, func(s Server) bool { return !s.Disabled }) {
		return errors.New(`it has no enabled server under "mcpServers" or "servers"`)
	}
	for i := range f.Servers {
		s := &f.Servers[i]
		s.Env = append(slices.Concat(f.inherited(s), s.Env), marker+"="+f.Path)
	}
	return nil
}

// decode takes comments and trailing commas, as the editors do. Its errors quote no value, which could be a credential.
func decode(data []byte) (map[string]entry, error) {
	data, err := hujson.Standardize(append(data, '\n'))
	if err != nil {
		place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return nil, fmt.Errorf(`%s: this is not JSON (check the commas, quotes and brackets, and write \ as \\)`, place)
	}
	var file struct {
		MCPServers map[string]entry `json:"mcpServers"`
		Servers    map[string]entry `json:"servers"`
		Settings   struct {
			Servers map[string]entry `json:"servers"`
		} `json:"mcp"`
	}
	err = json.Unmarshal(data, &file)
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if bad, ok := errors.AsType[*json.SemanticError](err); ok {
		return nil, fmt.Errorf("line %d: %.100q has the wrong type of value", line(bad.ByteOffset), cmp.Or(bad.JSONPointer, "/"))
	} else if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("line %d: %.100q: %w", line(bad.ByteOffset), bad.JSONPointer, bad.Err)
	}
	lists := []map[string]entry{file.MCPServers, file.Servers, file.Settings.Servers}
	lists = slices.DeleteFunc(lists, func(list map[string]entry) bool { return len(list) == 0 })
	if len(lists) > 1 {
		return nil, errors.New(`it has more than one list of servers (keep them all under "mcpServers")`)
	}
	return append(lists, nil)[0], err
}

// workspaceOf returns the project that an editor's file belongs to, or else the working directory.
func workspaceOf(path string) string {
	folder := filepath.Dir(path)
	home, _ := os.UserHomeDir()
	if slices.Contains([]string{".vscode", ".cursor"}, filepath.Base(folder)) && filepath.Dir(folder) != home {
		return filepath.Dir(folder)
	}
	workdir, _ := os.Getwd()
	return workdir
}
