//go:build differential

package kind_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

// Go keeps the spaces after a URL, which the other clients trim. No other page is named so.
var finalSpaces = regexp.MustCompile(`(%20)+$`)

// Whatever passes must stay within the lists as curl, Python and Go would send it, and as a server would then route it.
// curl talks only to the test's own proxy, which forwards nothing. The others send nothing at all.
func TestURLsAgainstClients(t *testing.T) {
	start := list{"http://", "http://", "http://", "HTTP://", "", "http:/", "http://kim@", "http://bad.example#@", `http://bad.example\@`}
	hosts := list{
		"acme.example", "acme.example", "acme.example", "ACME.example.", "acme.example:80", "acme.example:", "straße.example", "xn--strae-oqa.example",
		"bad.example", "b%61d.example", "ｂad.example", "acme.example@bad.example", "acme.example。",
	}
	step := list{
		"", "", "", "/docs", "/docs", "/docs", "/admin", "/x", "/", "/.", "/..", "/..", "/%2e", "/%2e%2e", "/.%2E", "%2f", "/%61dmin", ";", "?", "#",
		"/{..}", "/.{,}.", "/{admin,x}", "/[a-b]dmin", "/{x/..,y}", `\`, " ",
	}
	within := func(p, folder string) bool { return strings.HasPrefix(p+"/", folder+"/") }
	for _, tt := range []struct {
		name string
		spec kind.Spec
		open func(host, path string) bool
	}{
		{
			"allow", kind.Spec{Kind: kind.URL, Allow: list{"acme.example/docs/**", "xn--strae-oqa.example/docs/**"}},
			func(host, p string) bool {
				return (host == "acme.example" || host == "xn--strae-oqa.example") && within(p, "/docs")
			},
		},
		{
			"deny", kind.Spec{Kind: kind.URL, Deny: list{"bad.example", "strasse.example", "acme.example/admin", "acme.example/docs/x"}},
			func(host, p string) bool {
				closed := host == "acme.example" && (within(p, "/admin") || within(p, "/docs/x"))
				return !closed && host != "bad.example" && host != "strasse.example"
			},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			values := passingValues(t, tt.spec, 3000, start, hosts, step, step, step, step)
			for client, requests := range map[string][][]string{
				"Python": readInPython(t, "requests_sent.py", values), "Go": sentByGo(values), "curl": sentByCurl(t, values[:400]),
			} {
				sent := 0
				for i, targets := range requests {
					for _, target := range targets {
						u, err := url.Parse(finalSpaces.ReplaceAllString(target, ""))
						if err != nil {
							continue // a server answers 400
						}
						sent++
						host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
						if !tt.open(host, firstRouted(u.Path)) || !tt.open(host, path.Clean("/"+u.Path)) {
							t.Errorf("%q passed, and %s asks for %q", values[i], client, target)
						}
					}
				}
				if sent < len(requests)/2 {
					t.Errorf("%s sent only %d of %d", client, sent, len(requests))
				}
			}
		})
	}
}

// firstRouted is a path to a server that does not resolve "..". An empty segment or a "." leads to no other page.
func firstRouted(p string) string { return path.Clean("/" + strings.ReplaceAll(p, "..", "up")) }

func sentByGo(values []string) [][]string {
	requests := make([][]string, len(values))
	for i, text := range values {
		u, err := url.Parse(text)
		if err != nil || u.Host == "" {
			continue
		}
		var wire strings.Builder
		if err := (&http.Request{URL: u}).WriteProxy(&wire); err == nil {
			_, rest, _ := strings.Cut(wire.String(), "\r\nHost: ")
			host, _, _ := strings.Cut(rest, "\r\n")
			requests[i] = list{"http://" + host + u.RequestURI()}
		}
	}
	return requests
}

func sentByCurl(t *testing.T, values []string) [][]string {
	t.Helper()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := w.Write([]byte(r.RequestURI + "\n")); err != nil {
			t.Error(err)
		}
	}))
	defer proxy.Close()
	requests := make([][]string, len(values))
	for i, text := range values {
		// A URL that curl refuses is no request, so its exit code says nothing here.
		output, _ := readerCommand(t, "curl", "-q", "-sf", "--proto", "=http", "--proxy", proxy.URL, "--noproxy", "", "--url", text).Output()
		for line := range strings.Lines(string(output)) {
			if strings.HasPrefix(strings.ToLower(line), "http://") {
				requests[i] = append(requests[i], strings.TrimSpace(line))
			}
		}
	}
	return requests
}
