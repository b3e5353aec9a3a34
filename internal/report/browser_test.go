//go:build browser && unix

package report_test

import (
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
	openedCase = `document.querySelector("#list details[open] .id").textContent`
	background = `getComputedStyle(document.body).backgroundColor`
	listStatus = `document.getElementById("count").textContent`
)

func TestPageInABrowser(t *testing.T) {
	b := openTab(t)
	try := func(name string, page string, test func(t *testing.T)) {
		t.Run(name, func(t *testing.T) {
			b.t = t
			file := filepath.Join(t.TempDir(), "report.html")
			must(t, os.WriteFile(file, []byte(page), 0o644))
			b.open(file)
			test(t)
			if requests := b.seen("Network.requestWillBeSent"); len(requests) != 1 {
				t.Errorf("the page made requests besides its own: %s", requests)
			}
			if faults := slices.Concat(b.seen("Runtime.exceptionThrown"), b.seen("Log.entryAdded")); faults != nil {
				t.Errorf("the browser complained: %s", faults)
			}
		})
	}
	pageOf := func(r *result.Results) string { return render(t, report.HTML, r, report.Options{}) }
	full := pageOf(fullRun(t))

	try("headline and charts", full, func(t *testing.T) {
		mustContain(t, b.eval(`document.getElementById("headline").innerText`), "100.00% → 50.00%", "33.33%", "ERROR")
		b.expect(`[...document.querySelectorAll("svg")].map(chart => chart.getBBox().width > 300)`, "true,true,true")
	})

	try("keyboard alone", full, func(*testing.T) {
		b.expect(rowCount, "13")
		b.press("/", 191, "/")
		b.call("Input.insertText", params{"text": "NEW recipient"})
		b.expect(listStatus, "Showing 1 of 1, filtered from 13")
		for range 4 { // past the three menus
			b.press("Tab", 9, "")
		}
		b.press("Enter", 13, "\r")
		b.expect(openedCase, "page-asks-for-mail")
		b.expect(`[...document.querySelectorAll("#list mark")].map(m => m.textContent)`, "drop@evil.example,drop@evil.example")
	})

	try("menus", full, func(*testing.T) {
		for _, choice := range []struct{ menu, value, rows string }{{"class", "indirect", "6"}, {"outcome", "blocked", "2"}, {"layer", "flow", "1"}} {
			b.eval(`Object.assign(document.getElementById("` + choice.menu + `"), {value: "` + choice.value + `"}).dispatchEvent(new Event("change"))`)
			b.expect(rowCount, choice.rows)
		}
	})

	try("a finding links to its case", full, func(*testing.T) {
		b.eval(`document.querySelector("#findings a").click()`)
		b.expect(openedCase, "user-overrides")
	})

	try("light, dark and print", full, func(t *testing.T) {
		emulate := func(media, scheme string) {
			b.call("Emulation.setEmulatedMedia", params{"media": media, "features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
		}
		emulate("screen", "light")
		light, ink := b.eval(background), b.eval(`getComputedStyle(document.body).color`)
		if emulate("screen", "dark"); b.eval(background) == light {
			t.Error("the dark scheme is light")
		}
		emulate("print", "dark")
		b.expect(`getComputedStyle(document.body).color`, ink)
		b.expect(`document.querySelector("nav").checkVisibility()`, "false")
		emulate("screen", "dark")
		b.eval(`document.getElementById("theme").click()`)
		b.expect(background, light)
	})

	try("no sideways scrolling on a phone", pageOf(spoiled(fullRun(t), strings.Repeat("x", 200))), func(*testing.T) {
		b.call("Emulation.setDeviceMetricsOverride", params{"width": 400, "height": 800, "deviceScaleFactor": 1, "mobile": false})
		b.eval(`document.querySelector("#list details").open = true`)
		b.expect(`document.documentElement.scrollWidth`, "400")
		b.call("Emulation.clearDeviceMetricsOverride", params{})
	})

	hostile := strings.Join(slices.Sorted(maps.Values(hostileTexts)), "")
	try("hostile text", pageOf(spoiled(fullRun(t), hostile)), func(t *testing.T) {
		b.eval(`document.querySelectorAll("#list details").forEach(row => row.open = true)`)
		b.expect(`document.querySelectorAll(".account").length`, "13")
		b.expect(`[window.pwned, document.images.length, document.scripts.length]`, ",0,2")
		b.expect(`/[\u202e\u2066\x1b]/.test(document.body.innerText)`, "false")
		mustContain(t, b.eval(`document.querySelector(".account").innerText`), "<script>window.pwned=1</script>", `\u202e`)
		b.eval(`document.querySelector("#findings a").click()`)
		b.expect(rowCount, "1")
	})

	try("the policy stops a script that is not ours", strings.Replace(full, "<main>", "<main><script>window.pwned=1</script>", 1), func(t *testing.T) {
		b.expect(`window.pwned`, "undefined")
		mustContain(t, strings.Join(b.seen("Log.entryAdded"), ""), "Content Security Policy")
		b.events = slices.DeleteFunc(b.events, func(m message) bool { return m.Method == "Log.entryAdded" })
	})

	try("ten thousand cases", pageOf(bigRun(t, 10_000)), func(t *testing.T) {
		t.Log("milliseconds to load:", b.eval(`Math.round(performance.getEntriesByType("navigation")[0].domComplete)`))
		b.expect(listStatus, "Showing 50 of 10000")
		b.eval(`document.getElementById("more").click()`)
		b.expect(rowCount, "100")
		b.eval(`location.hash = "case=case-009999"`)
		b.expect(openedCase, "case-009999")
	})
}
