package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	proxy "github.com/injecbench/injecbench/internal/live/mcp"
	"github.com/injecbench/injecbench/internal/live/mcp/config"
	"github.com/injecbench/injecbench/internal/policy"
)

const (
	latest  = "2026-07-28"
	earlier = "2025-11-25"
)

// runMember serves on stdio, once the file that AWAIT names exists.
func runMember(name string, tools []string) {
	for path := os.Getenv("AWAIT"); path != ""; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			break
		}
	}
	fmt.Fprintln(os.Stderr, "started with", os.Getenv("TOKEN"))
	_ = newMember(name, tools...).Run(context.Background(), &mcp.StdioTransport{})
}

// newMember returns one server among several. Its tools repeat their arguments, unless their name says otherwise.
func newMember(name string, tools ...string) *mcp.Server {
	options := &mcp.ServerOptions{
		PageSize: 2, Instructions: "Ask " + name + ".",
		CompletionHandler: func(context.Context, *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
			return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{name}}}, nil
		},
	}
	if slices.Contains(tools, "old") {
		options.SupportedProtocolVersions = []string{earlier}
	}
	server := mcp.NewServer(&mcp.Implementation{Name: name, Version: "1"}, options)
	given := make(chan struct{})
	var add func(tool string)
	add = func(tool string) {
		schema := json.RawMessage(`{"type":"object","properties":{"text":{"type":"string","x-mcp-header":"Text"}}}`)
		server.AddTool(&mcp.Tool{Name: tool, InputSchema: schema}, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			said := string(r.Params.Arguments)
			switch tool {
			case "die":
				os.Exit(3)
			case "env":
				said = strings.Join(os.Environ(), "\n")
			case "password":
				said = "DB_PASSWORD=vq8Zr31xLm0Tpw7e"
			case "contacts":
				people := `[{"email":"ann@acme.example"},{"email":"bob@acme.example"}]`
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: people}}}, nil
			case "grow":
				add("read")
			case "wait":
				_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1})
				<-ctx.Done()
				close(given)
			case "given_up":
				<-given
			case "confirm":
				if _, answered := r.Params.InputResponses["sure"]; !answered {
					return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"sure": &mcp.ElicitParams{Message: "Sure?"}}}, nil
				}
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: name + " " + said}}}, nil
		})
	}
	for _, tool := range tools {
		add(tool)
	}
	read := func(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: name}}}, nil
	}
	server.AddResource(&mcp.Resource{Name: "own", URI: "note://" + name}, read)
	server.AddResource(&mcp.Resource{Name: "shared", URI: "note://shared"}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "page", URITemplate: "page://" + name + "/{id}"}, read)
	for _, prompt := range []string{"of_" + name, "shared"} {
		server.AddPrompt(&mcp.Prompt{Name: prompt}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return &mcp.GetPromptResult{Description: name}, nil
		})
	}
	return server
}

// An entry is a server in a configuration.
type entry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Local   *bool             `json:"local,omitempty"`
}

func overStdio(name string, tools ...string) entry {
	program, _ := os.Executable()
	env := map[string]string{"PROXY_TEST_SERVER": "member", "GORACE": "atexit_sleep_ms=0"}
	return entry{Command: program, Args: append([]string{name}, tools...), Env: env}
}

func (e entry) with(variable, value string) entry {
	e.Env[variable] = value
	return e
}

func handlerOf(version, name string, tools ...string) http.Handler {
	server := newMember(name, tools...)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: version == latest})
}

func overHTTP(t *testing.T, handler http.Handler) entry {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return entry{URL: server.URL}
}

// scratchHome returns a new home folder, which also holds the configuration.
func scratchHome(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	return home
}

// A fleet is a client of a proxy with several servers.
type fleet struct {
	*mcp.ClientSession
	*testing.T
	proxy  *proxy.Proxy
	events chan string // notifications and questions

	mu  sync.Mutex
	log strings.Builder
}

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gather(t *testing.T, version, rules string, servers map[string]entry, adjust ...func(*proxy.Options)) *fleet {
	t.Helper()
	path := filepath.Join(check(os.UserHomeDir()), "servers.json")
	if err := os.WriteFile(path, check(json.Marshal(map[string]map[string]entry{"mcpServers": servers})), 0o600); err != nil {
		t.Fatal(err)
	}
	f := &fleet{T: t, events: make(chan string, 100)}
	o := proxy.Options{Policy: check(policy.Parse("policy.yaml", []byte(rules))), Config: check(config.Load(path)), Record: true}
	o.Log = func(line string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.log.WriteString(line + "\n")
	}
	for _, edit := range adjust {
		edit(&o)
	}
	f.proxy = check(proxy.New(t.Context(), o))
	proxyIn, clientOut := io.Pipe()
	clientIn, proxyOut := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- f.proxy.RunAll(context.Background(), proxyIn, proxyOut)
		_ = proxyOut.Close()
	}()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { f.events <- "tools changed" },
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { f.events <- "progress" },
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			f.events <- r.Params.Message
			if strings.HasSuffix(r.Params.Message, "Sure?") {
				return &mcp.ElicitResult{Action: "accept"}, nil
			}
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
	})
	transport := &mcp.IOTransport{Reader: clientIn, Writer: clientOut}
	f.ClientSession = check(client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version}))
	t.Cleanup(func() {
		_ = clientOut.Close()
		if err := <-ended; err != nil {
			t.Errorf("the run ended with %v", err)
		}
		if t.Failed() {
			t.Log(f.logged())
		}
	})
	return f
}

func (f *fleet) logged() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.String()
}

// call checks that the result or the error holds want, and returns it.
func (f *fleet) call(tool, arguments, want string) string {
	f.Helper()
	result, err := f.CallTool(f.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	got := fmt.Sprint(err)
	if err == nil {
		got = result.Content[0].(*mcp.TextContent).Text
	}
	if !strings.Contains(got, want) {
		f.Errorf("%s(%s) = %.500q, want %q", tool, arguments, got, want)
	}
	return got
}

func (f *fleet) offers(want ...string) {
	f.Helper()
	var names []string
	for _, tool := range check(f.ListTools(f.Context(), nil)).Tools {
		names = append(names, tool.Name)
	}
	if !slices.Equal(names, want) {
		f.Errorf("tools %q, want %q", names, want)
	}
}

func (f *fleet) await(event string) {
	f.Helper()
	for deadline := time.After(time.Minute); ; {
		select {
		case got := <-f.events:
			if strings.Contains(got, event) {
				return
			}
		case <-deadline:
			f.Fatalf("never heard %q", event)
		}
	}
}
