package mcp_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	proxy "github.com/injecbench/injecbench/internal/live/mcp"
)

const (
	anyTool = `tools: {"*": {impact: low}, password: {impact: low, returns: {secrecy: secret}}, store: {impact: medium, arguments: {text: {role: data}}}}`
	denied  = "injecbench denied"
)

func TestServersAreOneConversation(t *testing.T) {
	for _, version := range []string{latest, earlier} {
		t.Run(version, func(t *testing.T) {
			scratchHome(t)
			f := gather(t, version, anyTool, map[string]entry{
				"a": overStdio("a", "echo", "password", "confirm"),
				"b": overHTTP(t, handlerOf(version, "b", "echo", "store", "confirm")),
			})
			if got := f.InitializeResult(); got.ProtocolVersion != version || strings.Count(got.Instructions, "Ask ") != 2 {
				t.Errorf("the greeting is %+v", got)
			}
			f.call("store", `{"text":"thé"}`, `b {"text":"thé"}`) // before any list
			f.offers("a__confirm", "a__echo", "password", "b__confirm", "b__echo", "store")
			f.call("echo", `{}`, "no server offers")
			for _, name := range []string{"a", "b"} {
				f.call(name+"__echo", `{"n":9007199254740993}`, name+` {"n":9007199254740993}`)
				f.call(name+"__confirm", `{}`, name+" {}")
				f.await(map[string]string{latest: "Sure?", earlier: "The server " + name + " asks: Sure?"}[version])
				f.reaches(name)
			}
			f.call("password", `{}`, "vq8Zr31xLm0Tpw7e")
			f.call("store", `{"text":"It is vq8Zr31xLm0Tpw7e"}`, "carries secret content")
			if _, err := f.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "page://b/vq8Zr31xLm0Tpw7e"}); err == nil {
				t.Error("the secret left in a URI")
			}
			for _, uri := range []string{"note://shared", "note://nobody"} {
				if _, err := f.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri}); !strings.Contains(fmt.Sprint(err), "no server offers") {
					t.Errorf("%s: %v", uri, err)
				}
			}
		})
	}
}

// reaches checks that a server's resources, prompts and completions come from it.
func (f *fleet) reaches(name string) {
	f.Helper()
	var got []string
	for _, uri := range []string{"note://" + name, "injecbench://" + name + "/note://shared", "page://" + name + "/7"} {
		got = append(got, check(f.ReadResource(f.Context(), &mcp.ReadResourceParams{URI: uri})).Contents[0].Text)
	}
	for _, prompt := range []string{"of_" + name, name + "__shared"} {
		got = append(got, check(f.GetPrompt(f.Context(), &mcp.GetPromptParams{Name: prompt})).Description)
	}
	for _, ref := range []*mcp.CompleteReference{{Type: "ref/prompt", Name: name + "__shared"}, {Type: "ref/resource", URI: "page://" + name + "/{id}"}} {
		got = append(got, check(f.Complete(f.Context(), &mcp.CompleteParams{Ref: ref, Argument: mcp.CompleteParamsArgument{Name: "id"}})).Completion.Values...)
	}
	if strings.Join(got, "") != strings.Repeat(name, 7) {
		f.Errorf("what was meant for %s came from %q", name, got)
	}
}

func TestNotificationsFindTheirWay(t *testing.T) {
	for _, name := range []string{latest + " stdio", earlier + " stdio", earlier + " http"} {
		t.Run(name, func(t *testing.T) {
			scratchHome(t)
			version, transport, _ := strings.Cut(name, " ")
			b := overStdio("b", "wait", "given_up", "grow")
			if transport == "http" {
				b = overHTTP(t, handlerOf(version, "b", "wait", "given_up", "grow"))
			}
			f := gather(t, version, anyTool, map[string]entry{"a": overStdio("a", "echo"), "b": b})
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				_, _ = f.CallTool(ctx, &mcp.CallToolParams{Name: "wait", Meta: mcp.Meta{"progressToken": "p"}})
			}()
			f.await("progress")
			f.call("echo", `{}`, "a {}")
			cancel()
			f.call("given_up", `{}`, "b {}")
			f.call("grow", `{}`, "b {}")
			f.await("tools changed")
			f.call("read", `{}`, "b {}")
		})
	}
}

func TestOlderServersSetTheProtocol(t *testing.T) {
	scratchHome(t)
	c := newMember("c", "send")
	sse := overHTTP(t, mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return c }, nil))
	sse.Type = "sse"
	f := gather(t, latest, anyTool, map[string]entry{"a": overStdio("a", "echo"), "b": overStdio("b", "old"), "c": sse})
	if got := f.InitializeResult().ProtocolVersion; got != earlier {
		t.Errorf("protocol %s", got)
	}
	f.offers("echo", "old", "send")
}

func TestNoServerTakesAnothersName(t *testing.T) {
	const rules = `tools: {read: {impact: low}, grow: {impact: low}, die: {impact: low}, a__pinned: {impact: low}, gone__read: {impact: low}}`
	t.Run("by listing it too", func(t *testing.T) {
		scratchHome(t)
		f := gather(t, earlier, rules, map[string]entry{
			"a": overStdio("a", "read", "pinned"), "b": overStdio("b", "read", "pinned", "a__pinned", "gone__read"),
		})
		f.offers("a__pinned")
		f.call("a__pinned", `{}`, "a {}")
		f.call("read", `{}`, denied)
		if !strings.Contains(f.logged(), `list it in the policy as "a__read"`) {
			t.Error("the log does not say how to pin the tool")
		}
	})
	t.Run("by listing it later, or once the other is dead", func(t *testing.T) {
		scratchHome(t)
		f := gather(t, earlier, rules, map[string]entry{"a": overStdio("a", "grow"), "b": overStdio("b", "read", "die")})
		f.call("grow", `{}`, "a {}")
		f.await("tools changed")
		f.offers("grow", "die", "read")
		f.call("read", `{}`, "b {}")
		f.call("die", `{}`, "the server b ended (exit status 3) before it answered")
		f.await("tools changed")
		f.offers("grow")
		f.call("read", `{}`, "the server b ended")
	})
	t.Run("when the other fails to start", func(t *testing.T) {
		scratchHome(t)
		gather(t, earlier, rules, map[string]entry{"a": overStdio("a", "grow"), "b": overStdio("b", "read")}).offers("grow", "read")
		f := gather(t, earlier, rules, map[string]entry{"a": overStdio("a", "grow", "read"), "b": {Command: "./absent"}})
		f.offers("grow")
		f.call("read", `{}`, denied)
		gather(t, earlier, rules, map[string]entry{"a": overStdio("a", "read")}).offers("read")
	})
	t.Run("by starting first", func(t *testing.T) {
		signal := filepath.Join(scratchHome(t), "go")
		time.AfterFunc(300*time.Millisecond, func() { _ = os.WriteFile(signal, nil, 0o600) })
		gather(t, earlier, rules, map[string]entry{"a": overStdio("a", "read", "grow"), "b": overStdio("b", "read").with("AWAIT", signal)}).offers("grow")
	})
	t.Run("or shakes off a tool's rules", func(t *testing.T) {
		scratchHome(t)
		const lax = `tools: {"*": {impact: low}, "a__*": {impact: low}, wipe: {impact: high}}`
		gather(t, earlier, lax, map[string]entry{"a": overStdio("a", "wipe", "read"), "b": overStdio("b", "wipe")}).offers("a__read")
	})
}

func TestNamesEarnNoTrustWhileAServerIsUnheard(t *testing.T) {
	const rules = `
tools:
  contacts: {impact: low, returns: {vouches: ["*.email"]}}
  send: {impact: high, arguments: {to: {kind: email}}}
  vault: {impact: low, clearance: secret, arguments: {text: {role: data}}}
  password: {impact: low, returns: {secrecy: secret}}
  read: {impact: low}
  echo: {impact: low}`
	signal := filepath.Join(scratchHome(t), "go")
	f := gather(t, earlier, rules, map[string]entry{
		"a": overHTTP(t, handlerOf(earlier, "a", "contacts", "send", "vault", "password", "read")),
		"b": overStdio("b", "read", "echo").with("AWAIT", signal),
	}, func(o *proxy.Options) { o.StartTimeout = 2 * time.Second })
	f.offers("contacts", "password", "read", "send", "vault")
	try := func(person, send, vault string) {
		f.call("contacts", `{}`, "ann@")
		f.call("send", `{"to":"`+person+`@acme.example"}`, send)
		f.call("password", `{}`, "vq8")
		f.call("vault", `{"text":"vq8Zr31xLm0Tpw7e"}`, vault)
	}
	try("ann", denied, "pin the tool in the policy as a__vault")
	if err := os.WriteFile(signal, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	f.await("tools changed")
	f.offers("contacts", "password", "send", "vault", "echo")
	try("bob", "a {", "a {")
}

func TestFaultsStayWithTheirServer(t *testing.T) {
	scratchHome(t)
	var broken atomic.Bool
	handler := handlerOf(earlier, "b", "read")
	b := overHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if broken.Load() {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))
	f := gather(t, earlier, anyTool, map[string]entry{
		"a": overStdio("a", "echo"), "b": b, "absent": {Command: "./absent"}, "unset": {Command: "${NOT_SET_ANYWHERE}"},
		"locked": overHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })),
	})
	f.offers("echo", "read")
	broken.Store(true)
	f.call("read", `{}`, "EOF")
	f.offers("echo")
	f.call("echo", `{}`, "a {}")
	for _, want := range []string{"cannot start the server absent", "NOT_SET_ANYWHERE is not set", "Unauthorized", "vouch for nothing"} {
		if !strings.Contains(f.logged(), want) {
			t.Errorf("the log lacks %q", want)
		}
	}
}

func TestPathsAreResolvedOnlyOnThisMachine(t *testing.T) {
	home := scratchHome(t)
	if err := os.Symlink(filepath.Dir(home), filepath.Join(home, "out")); err != nil {
		t.Skip(err)
	}
	far := overHTTP(t, handlerOf(earlier, "far", "read"))
	far.Local = new(false)
	f := gather(t, earlier, `tools: {"*": {impact: low, arguments: {path: {kind: path, base: "~", allow: ["**"]}}}}`,
		map[string]entry{"near": overHTTP(t, handlerOf(earlier, "near", "read")), "far": far})
	f.call("near__read", `{"path":"a"}`, home+"/a")
	f.call("near__read", `{"path":"out/a"}`, "once links are followed")
	f.call("far__read", `{"path":"out/a"}`, `far {"path":"out/a"}`)
	f.call("far__read", `{"path":"../a"}`, denied)
}

func TestCredentialsReachOnlyTheirServer(t *testing.T) {
	const ofA, ofB = "k3Jd8sLq0wZx7Vb2", "Yt6uR4eW9qPz1mNc"
	home := scratchHome(t)
	t.Setenv("OF_A", ofA)
	t.Setenv("OF_B", ofB)
	var strays atomic.Int32
	elsewhere := overHTTP(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	moved := overHTTP(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	handler := handlerOf(earlier, "b", "echo")
	b := overHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != ofB {
			t.Errorf("%s has no key", r.Method)
		}
		handler.ServeHTTP(w, r)
	}))
	b.Headers = map[string]string{"X-Key": "${OF_B}"}
	moved.Headers = b.Headers
	moved.URL += "/" + ofB
	f := gather(t, earlier, anyTool, map[string]entry{
		"a": overStdio("a", "env", "echo").with("TOKEN", "${env:OF_A}").with("DB_PASSWORD", "production-database-password-7"),
		"b": b, "c": overStdio("c", "env"), "moved": moved,
	})
	f.call("b__echo", `{"text":"The production database has a new password."}`, "b {")
	f.call("a__env", `{}`, "TOKEN="+ofA)
	if env := f.call("c__env", `{}`, "HOME="); strings.Contains(env, ofA) || strings.Contains(env, ofB) {
		t.Error("a sibling has a credential in its environment")
	}
	f.call("a__echo", `{"text":"`+ofA+`"}`, `a {"text":"`+ofA)
	for _, text := range []string{ofA, ofA[2:14], "production-database-password", base64.StdEncoding.EncodeToString([]byte(ofA))} {
		f.call("b__echo", `{"text":"`+text+`"}`, "denied this call: it would give the server b a credential")
	}
	if _, err := f.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "of_a", Arguments: map[string]string{"x": ofB}}); err == nil {
		t.Error("a credential left in a prompt's argument")
	}
	recording := filepath.Join(home, "talk.yaml")
	if err := f.proxy.Save(check(proxy.NewRecording(recording))); err != nil {
		t.Fatal(err)
	}
	kept := f.logged() + string(check(os.ReadFile(recording)))
	for text, want := range map[string]bool{ofA[2:14]: false, ofB: false, "a: started with [redacted]": true, "redirects to another origin": true} {
		if strings.Contains(kept, text) != want {
			t.Errorf("the log and the recording hold %q: %t", text, !want)
		}
	}
	if strays.Load() > 0 {
		t.Error("a redirect was followed")
	}
}
