//go:build browser && unix

package report_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// A tab is a page of a headless Chromium, driven by the DevTools protocol over two pipes. That takes
// less code than a driver would add to go.mod, and opens no port.
type tab struct {
	t        *testing.T
	requests *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	events   []message
}

// A message is a reply to a request, or else an event.
type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

type params map[string]any

// openTab starts the browser that $CHROMIUM names, or else chromium, and stops it when the test ends.
func openTab(t *testing.T) *tab {
	t.Helper()
	browserIn, requests, err := os.Pipe()
	must(t, err)
	replies, browserOut, err := os.Pipe()
	must(t, err)
	must(t, replies.SetReadDeadline(time.Now().Add(5*time.Minute)))

	browser := exec.Command(cmp.Or(os.Getenv("CHROMIUM"), "chromium"), "--headless", "--remote-debugging-pipe",
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--hide-scrollbars", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 {
		browser.Args = append(browser.Args, "--no-sandbox") // Chromium does not start as root without it
	}
	browser.ExtraFiles = []*os.File{browserIn, browserOut}
	browser.Stderr = io.Discard // so that Wait also waits for the children, which write to the profile
	must(t, browser.Start())
	must(t, browserIn.Close())
	must(t, browserOut.Close())
	t.Cleanup(func() {
		must(t, requests.Close()) // the browser exits when its input ends
		must(t, browser.Wait())
		must(t, replies.Close())
	})

	b := &tab{t: t, requests: requests, replies: bufio.NewReader(replies)}
	var target struct{ TargetID, SessionID string }
	must(t, json.Unmarshal(b.call("Target.createTarget", params{"url": "about:blank"}), &target))
	must(t, json.Unmarshal(b.call("Target.attachToTarget", params{"targetId": target.TargetID, "flatten": true}), &target))
	b.session = target.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", params{})
	}
	return b
}

func (b *tab) call(method string, p params) json.RawMessage {
	b.t.Helper()
	b.lastID++
	request, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  params `json:"params"`
	}{b.lastID, b.session, method, p})
	must(b.t, err)
	_, err = b.requests.Write(append(request, 0))
	must(b.t, err)
	for {
		if m := b.receive(); m.ID == b.lastID {
			if m.Error != nil {
				b.t.Fatalf("%s: %s", method, m.Error.Message)
			}
			return m.Result
		}
	}
}

func (b *tab) receive() (m message) {
	b.t.Helper()
	data, err := b.replies.ReadBytes(0)
	must(b.t, err)
	must(b.t, json.Unmarshal(data[:len(data)-1], &m))
	if m.Method != "" {
		b.events = append(b.events, m)
	}
	return m
}

// seen returns the parameters of each event of one kind since the page was opened.
func (b *tab) seen(method string) (events []string) {
	for _, m := range b.events {
		if m.Method == method {
			events = append(events, string(m.Params))
		}
	}
	return events
}

func (b *tab) navigate(t *testing.T, url string) {
	t.Helper()
	b.t, b.events = t, nil
	b.call("Page.navigate", params{"url": url})
	for len(b.seen("Page.loadEventFired")) == 0 {
		b.receive()
	}
}

func (b *tab) resize(t *testing.T, width, height int) {
	t.Helper()
	b.t = t
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

func (b *tab) await(t *testing.T, promise string) json.RawMessage {
	t.Helper()
	b.t = t
	return b.call("Runtime.evaluate", params{"expression": promise, "awaitPromise": true})
}

// press sends a key, with the text that it types.
func (b *tab) press(key string, code int, text string) {
	b.t.Helper()
	b.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": text})
	b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
}
