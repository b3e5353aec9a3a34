package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/injecbench/injecbench/internal/x/fserr"
)

// A builder makes a server of an entry. It carries on after a fault, since the credentials must be known all the same.
type builder struct {
	Server
	workspace string
}

func (e entry) server(name, workspace string) Server {
	b := builder{workspace: workspace, Server: Server{Name: name, Ignored: slices.Sorted(maps.Keys(e.Other))}}
	b.Disabled = e.Disabled || e.Enabled != nil && !*e.Enabled
	if (e.Command == "") == (e.URL == "") {
		b.fail(errors.New(`it needs either "command" or "url"`))
	}
	b.process(e)
	b.endpoint(e)
	switch strings.ToLower(e.Type) {
	case "", "stdio", "local", "http", "streamablehttp", "streamable-http", "streamable_http":
	case "sse":
		b.SSE = true
	default:
		b.fail(fmt.Errorf("its type %.20q is none of stdio, http and sse", e.Type))
	}
	if e.Local != nil {
		b.Local = *e.Local
	}
	return b.Server
}

func (b *builder) fail(err error) { b.Fault = cmp.Or(b.Fault, err) }

// bridge matches the command lines that only relay to a server somewhere else.
var bridge = regexp.MustCompile(`^(ssh|kubectl)(\.exe)? |(^| )mcp-remote[@ ]`)

func (b *builder) process(e entry) {
	b.Command = b.expand(e.Command)
	for _, arg := range e.Args {
		b.Args = append(b.Args, b.expand(string(arg)))
	}
	line := filepath.Base(b.Command) + " " + strings.Join(b.Args, " ")
	b.noteCredentials("", line)
	b.Local = !bridge.MatchString(line)
	b.Dir = b.path(e.Cwd)
	env := map[string]string{}
	if e.EnvFile != "" {
		env = b.readEnv(b.path(e.EnvFile))
	}
	for name, value := range e.Env {
		if value == nil {
			b.unset = append(b.unset, name)
		} else {
			env[name] = b.expand(string(*value))
		}
	}
	for name, value := range env {
		b.noteCredentials(name, value)
		b.Env = append(b.Env, name+"="+value)
	}
	if filepath.Base(b.Command) != b.Command {
		return
	}
	for _, folder := range filepath.SplitList(env["PATH"]) {
		if found, err := exec.LookPath(filepath.Join(folder, b.Command)); err == nil {
			b.Command = found
			return
		}
	}
}

func (b *builder) readEnv(path string) map[string]string {
	data, err := readText(path)
	if err != nil {
		b.fail(fmt.Errorf("cannot read its envFile %s: %w", path, fserr.Cause(err)))
	}
	env, err := godotenv.UnmarshalBytes(data)
	if err != nil { // it quotes the file
		b.fail(fmt.Errorf("its envFile %s has a line that is not NAME=value", path))
	}
	return env
}

func (b *builder) endpoint(e entry) {
	b.Headers = map[string]string{}
	for name, value := range e.Headers {
		b.Headers[name] = b.expand(string(value))
		b.noteCredentials(name, b.Headers[name])
	}
	if e.URL == "" {
		return
	}
	b.URL = b.expand(e.URL)
	b.noteCredentials("", b.URL)
	u, err := url.Parse(b.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		b.fail(errors.New("its url is no http or https address"))
		return
	}
	for _, part := range strings.FieldsFunc(u.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
		b.noteCredentials("", part)
	}
	b.Local = u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
}

func (b *builder) path(written string) string {
	if strings.HasPrefix(written+"/", "~/") {
		written = "${userHome}" + written[1:]
	}
	path := b.expand(written)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.workspace, path)
}

var reference = regexp.MustCompile(`\$\{[^{}]+\}`)

// expand replaces ${NAME}, ${NAME:-default}, ${env:NAME} and the editors' own variables.
func (b *builder) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		name, fallback, optional := strings.Cut(written[2:len(written)-1], ":-")
		switch name {
		case "workspaceFolder":
			return b.workspace
		case "workspaceFolderBasename":
			return filepath.Base(b.workspace)
		case "pathSeparator", "/":
			return string(filepath.Separator)
		case "userHome":
			home, err := os.UserHomeDir()
			b.fail(err)
			return home
		}
		name = strings.TrimPrefix(name, "env:")
		b.variables = append(b.variables, name)
		value, set := os.LookupEnv(name)
		switch {
		case optional:
			value = cmp.Or(value, fallback)
		case strings.Contains(name, ":"):
			b.fail(fmt.Errorf("only an editor can fill in %.60s (write ${NAME}, and set that variable for the proxy)", written))
		case !set:
			b.fail(fmt.Errorf("the variable %.60s is not set", name))
		}
		b.noteCredentials(name, value)
		return value
	})
}
