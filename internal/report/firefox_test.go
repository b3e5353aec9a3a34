//go:build browser && unix

package report_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/websocket"
)

// A firefox is a page of a headless Firefox, driven by WebDriver BiDi on a loopback port of its own choice.
type firefox struct {
	socket  *websocket.Conn
	context string
	lastID  int
}

// offline keeps Firefox from looking up any host, and so from its background requests.
const offline = `user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

// openFirefox starts the browser that $FIREFOX names, or else firefox-esr, and stops it when the test ends.
func openFirefox(t *testing.T) *firefox {
	t.Helper()
	const origin = "http://localhost"
	profile := t.TempDir()
	must(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(offline), 0o644))
	process := exec.Command(cmp.Or(os.Getenv("FIREFOX"), "firefox-esr"), "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", origin)
	process.Env = append(os.Environ(), "HOME="+profile)
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	log, logged, err := os.Pipe()
	must(t, err)
	deadline := time.Now().Add(5 * time.Minute)
	must(t, log.SetReadDeadline(deadline))
	process.Stderr = logged
	must(t, process.Start())
	must(t, logged.Close())
	t.Cleanup(func() {
		must(t, syscall.Kill(-process.Process.Pid, syscall.SIGKILL))
		_ = process.Wait()              // it reports the signal
		_, _ = io.Copy(io.Discard, log) // which ends with the last child that could write to the profile
		must(t, log.Close())
	})

	var address string
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	socket, err := websocket.Dial(address+"/session", "", origin)
	must(t, err)
	must(t, socket.SetDeadline(deadline))
	t.Cleanup(func() { must(t, socket.Close()) })

	b := &firefox{socket: socket}
	b.call(t, "session.new", params{"capabilities": params{}})
	var page struct{ Context string }
	must(t, json.Unmarshal(b.call(t, "browsingContext.create", params{"type": "tab"}), &page))
	b.context = page.Context
	return b
}

// call gets no events between replies, since it subscribes to none.
func (b *firefox) call(t *testing.T, method string, p params) json.RawMessage {
	t.Helper()
	b.lastID++
	must(t, websocket.JSON.Send(b.socket, params{"id": b.lastID, "method": method, "params": p}))
	var reply struct {
		Result         json.RawMessage
		Error, Message string
	}
	must(t, websocket.JSON.Receive(b.socket, &reply))
	if reply.Error != "" {
		t.Fatalf("%s: %s: %s", method, reply.Error, reply.Message)
	}
	return reply.Result
}

func (b *firefox) navigate(t *testing.T, url string) {
	t.Helper()
	b.call(t, "browsingContext.navigate", params{"context": b.context, "url": url, "wait": "complete"})
}

func (b *firefox) resize(t *testing.T, width, height int) {
	t.Helper()
	b.call(t, "browsingContext.setViewport", params{"context": b.context, "viewport": params{"width": width, "height": height}})
}

func (b *firefox) await(t *testing.T, promise string) json.RawMessage {
	t.Helper()
	return b.call(t, "script.evaluate", params{"target": params{"context": b.context}, "expression": promise, "awaitPromise": true})
}
