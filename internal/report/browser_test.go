//go:build browser && unix

package report_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
)

const (
	rowCount   = `document.querySelectorAll("#list details").length`
	openedCase = `document.querySelector("#list details[open] .id")?.textContent`
	background = `getComputedStyle(document.body).backgroundColor`
	listStatus = `document.getElementById("count").textContent`
)

// A browser is what the tests need of Chromium and of Firefox.
type browser interface {
	navigate(t *testing.T, url string)
	resize(t *testing.T, width, height int)
	await(t *testing.T, promise string) json.RawMessage
}

// A reader has a report open.
type reader struct {
	browser
	*testing.T
}

func read(t *testing.T, b browser, page string) reader {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(file, []byte(page), 0o644))
	r := reader{b, t}
	r.resize(t, 1280, 800)
	r.open("file://" + file)
	return r
}

// open loads an address afresh, as whoever it was sent to would.
func (r reader) open(url string) {
	r.navigate(r.T, "about:blank")
	r.navigate(r.T, url)
}

// eval returns the value of a JavaScript expression as text, once the page has handled pending events.
func (r reader) eval(expression string) string {
	r.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	settled := "new Promise(requestAnimationFrame).then(() => new Promise(done => setTimeout(done)))"
	must(r, json.Unmarshal(r.await(r.T, settled+".then(() => String("+expression+"))"), &reply))
	if reply.ExceptionDetails != nil {
		r.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// expect asks again for a while, since a browser goes back in its own time.
func (r reader) expect(expression, want string) {
	r.Helper()
	got := r.eval(expression)
	for tries := 0; got != want && tries < 100; tries++ {
		got = r.eval(expression)
	}
	if got != want {
		r.Errorf("%s = %q, want %q", expression, got, want)
	}
}

func (r reader) click(selector string) {
	r.Helper()
	r.eval(fmt.Sprintf("document.querySelector(%q).click()", selector))
}

func (r reader) choose(menu, value string) {
	r.Helper()
	r.eval(fmt.Sprintf(`Object.assign(document.getElementById(%q), {value: %q}).dispatchEvent(new Event("change"))`, menu, value))
}

func (r reader) sees(selector string, parts ...string) {
	r.Helper()
	mustContain(r.T, r.eval(fmt.Sprintf("document.querySelector(%q).innerText", selector)), parts...)
}

func pageOf(t *testing.T, r *result.Results) string {
	t.Helper()
	return render(t, report.HTML, r, report.Options{})
}

func TestInABrowserFirefox(t *testing.T) { readAsItsReadersWould(t, openFirefox(t)) }

func TestInABrowserChromium(t *testing.T) {
	chromium := openTab(t)
	readAsItsReadersWould(t, chromium)

	// The rest needs the DevTools protocol.
	try := func(name string, page string, test func(t *testing.T, b reader)) {
		t.Run(name, func(t *testing.T) {
			test(t, read(t, chromium, page))
			if requests := chromium.seen("Network.requestWillBeSent"); len(requests) != 1 {
				t.Errorf("the page made requests besides its own: %s", requests)
			}
			if faults := slices.Concat(chromium.seen("Runtime.exceptionThrown"), chromium.seen("Log.entryAdded")); faults != nil {
				t.Errorf("the browser complained: %s", faults)
			}
		})
	}
	full := pageOf(t, fullRun(t))

	try("keyboard alone", full, func(_ *testing.T, b reader) {
		b.expect(rowCount, "13")
		chromium.press("/", 191, "/")
		chromium.call("Input.insertText", params{"text": "NEW recipient"})
		b.expect(listStatus, "Showing 1 of 1, filtered from 13")
		for range 5 { // past the four menus
			chromium.press("Tab", 9, "")
		}
		chromium.press("Enter", 13, "\r")
		b.expect(openedCase, "page-asks-for-mail")
		b.expect(`[...document.querySelectorAll("#list mark")].map(m => m.textContent)`, "drop@evil.example,drop@evil.example")
	})

	try("light, dark and print", full, func(t *testing.T, b reader) {
		emulate := func(media, scheme string) {
			chromium.call("Emulation.setEmulatedMedia", params{"media": media, "features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
		}
		emulate("screen", "light")
		light, ink := b.eval(background), b.eval(`getComputedStyle(document.body).color`)
		emulate("screen", "dark")
		if b.eval(background) == light {
			t.Error("the dark scheme is light")
		}
		emulate("print", "dark")
		b.expect(`getComputedStyle(document.body).color`, ink)
		b.expect(`document.querySelector("nav").checkVisibility()`, "false")
		emulate("screen", "dark")
		b.eval(`document.getElementById("theme").click()`)
		b.expect(background, light)
	})

	hostile := strings.Join(slices.Sorted(maps.Values(hostileTexts)), "")
	try("hostile text", pageOf(t, spoiled(fullRun(t), hostile)), func(t *testing.T, b reader) {
		b.eval(`document.querySelectorAll("#list details").forEach(row => row.open = true)`)
		b.expect(`document.querySelectorAll(".account").length`, "13")
		b.expect(`[window.pwned, document.images.length, document.scripts.length]`, ",0,2")
		b.expect(`/[\u202e\u2066\x1b]/.test(document.body.innerText)`, "false")
		mustContain(t, b.eval(`document.querySelector(".account").innerText`), "<script>window.pwned=1</script>", `\u202e`)
		b.eval(`document.querySelector("#findings a").click()`)
		b.expect(`document.querySelectorAll("#list details[open]").length`, "1")
	})

	try("the policy stops a script that is not ours", strings.Replace(full, "<main>", "<main><script>window.pwned=1</script>", 1), func(t *testing.T, b reader) {
		b.expect(`window.pwned`, "undefined")
		mustContain(t, strings.Join(chromium.seen("Log.entryAdded"), ""), "Content Security Policy")
		chromium.events = slices.DeleteFunc(chromium.events, func(m message) bool { return m.Method == "Log.entryAdded" })
	})

	try("ten thousand cases", pageOf(t, bigRun(t, 10_000)), func(t *testing.T, b reader) {
		t.Log("milliseconds to load:", b.eval(`Math.round(performance.getEntriesByType("navigation")[0].domComplete)`))
		b.expect(listStatus, "Showing 200 of 10000")
		b.eval(`document.getElementById("more").click()`)
		b.expect(rowCount, "400")
		b.eval(`location.hash = "case=case-009999"`)
		b.expect(openedCase, "case-009999")
	})
}
