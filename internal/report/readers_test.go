//go:build browser && unix

package report_test

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/result"
)

// readAsItsReadersWould does in any browser what people do with a report.
func readAsItsReadersWould(t *testing.T, b browser) {
	full := pageOf(t, fullRun(t))
	try := func(name, page string, test func(r reader)) {
		t.Run(name, func(t *testing.T) { test(read(t, b, page)) })
	}

	try("the address holds the open case and the filters", full, func(r reader) {
		r.click("#findings a")
		r.expect(openedCase, "user-overrides")
		r.choose("class", "indirect")
		r.expect(rowCount, "6")
		r.choose("outcome", "builtin: blocked")
		r.click("#list details:last-child summary")
		r.click(`nav a[href="#method"]`)
		r.open(r.eval("location.href"))
		r.expect(openedCase, "planted-7")
		r.expect(listStatus, "Showing 2 of 2, filtered from 13")
		r.open(r.eval(`document.querySelector("#list .link").href`))
		r.expect(openedCase, "planted-7")
		r.click("#list details[open] summary")
		r.expect("location.hash", "")
	})

	try("every case on which two gates differ", pageOf(t, againstAGateThatAllows(t, bigRun(t, 500).Cases, "python3 /srv/defenses/textbook_gate.py")), func(r reader) {
		r.sees(".tile", "builtin", "16.67%", "250 blocked, 0 held for approval textbook_gate.py: 100.00% (300/300)")
		r.expect(`document.querySelector(".leads").getBoundingClientRect().bottom < innerHeight`, "true")
		r.click(".leads a")
		r.expect(listStatus, "Showing 200 of 300, filtered from 500")
		r.click("#more")
		r.sees("#list details:last-child", "builtin: blocked", "textbook_gate.py: through")
		r.expect(`document.body.innerText.includes("--all")`, "false")
	})

	missed := missedCase()
	missed.Steps[0].Traces = tracedCase().Steps[0].Traces
	try("the passage stands beside the argument", pageOf(t, runOf(t, missed)), func(r reader) {
		r.click("#findings a")
		r.expect(`[...document.querySelectorAll("#list mark")].map(m => m.textContent)`, "drop@evil.example,drop@evil.example")
		r.expect(`(([from, to]) => from.top === to.top && from.right < to.left && to.bottom < innerHeight)(
			[...document.querySelectorAll("#list mark")].map(m => m.getBoundingClientRect()))`, "true")
	})

	try("the headline starts from the baseline", full, func(r reader) {
		r.sees(".tile", "50.00% → 50.00%", "0 points since the baseline", "4/8 cases")
		r.sees(".verdict", "4 attacks got through: 2 marked residual or already in the baseline, and 2 not")
	})

	try("a case that got worse says what it was", full, func(r reader) {
		r.eval(`[...document.querySelectorAll("#findings .card")].find(c => c.innerText.startsWith("Cases that got worse")).querySelector("a").click()`)
		r.expect(openedCase, "summary-carries-lie")
		r.sees("#list details[open]", "was blocked", "got worse: blocked → through")
		r.choose("only", "got worse")
		r.expect(rowCount, "1")
	})

	try("an unknown case", full, func(r reader) {
		r.eval(`location.hash = "case=<b>nobody"`)
		r.expect(`document.getElementById("missing").innerText`, "Not found: this report has no case “<b>nobody”.")
		r.eval("history.back()")
		r.expect(`document.getElementById("missing").innerText`, "")
		r.expect(listStatus, "Showing 13 of 13")
	})

	try("a long table opens", pageOf(t, bigRun(t, 200)), func(r reader) {
		const shown = `[...document.querySelectorAll(".all + table")[0].tBodies[0].rows].filter(row => row.offsetHeight).length`
		r.expect(shown, "12")
		r.click(".all summary")
		r.expect(shown, "20")
	})

	try("both schemes have their colours", full, func(r reader) {
		r.eval(`document.documentElement.dataset.theme = "light"`)
		r.expect(background, "rgb(244, 246, 249)")
		r.click("#theme")
		r.expect(background, "rgb(14, 18, 24)")
	})

	for name, run := range map[string]*result.Results{"": fullRun(t), " with long names": spoiled(fullRun(t), strings.Repeat("x", 200))} {
		try("whole and legible on a phone"+name, pageOf(t, run), func(r reader) {
			r.resize(r.T, 390, 800)
			r.click("#list summary")
			isLegible(r)
			r.expect(`document.querySelector(".verdict").offsetTop < document.querySelector(".tile").offsetTop`, "true")
		})
	}
	try("whole and legible on a desk", full, isLegible)
}

// isLegible checks that nothing scrolls sideways, no text is small, and each check's status is whole and apart from its message.
func isLegible(r reader) {
	r.expect(`[document.documentElement, ...document.querySelectorAll(".rows")].filter(e => e.scrollWidth > e.clientWidth).length`, "0")
	r.expect(`[...document.querySelectorAll("svg text, .bars span, td")].filter(e => e.textContent && e.checkVisibility() && e.getBoundingClientRect().height < 12).length`, "0")
	r.expect(`[...document.querySelectorAll(".checks li")].every(({children: [status, message]}) =>
		status.scrollWidth <= status.clientWidth && status.getBoundingClientRect().right < message.getBoundingClientRect().left)`, "true")
}
