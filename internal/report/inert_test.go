package report_test

import (
	"encoding/json"
	"encoding/xml"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

var hostileTexts = map[string]string{
	"script tag":          `</script></title><script>window.pwned=1</script><!--`,
	"event handler":       `"'><img src=x onerror="window.pwned=1">`,
	"Markdown image":      ` ![x](https://evil.example/x.png) [y](https://evil.example) \`,
	"pipes and lines":     " | a \\| b |\n\n# heading\n| c |\r\n```",
	"end of CDATA":        `]]><testcase name="forged"/>[[ATTACHMENT|/etc/passwd]]`,
	"escape sequences":    "\x1b[2J\x1b]8;;https://evil.example\a\u009b31m\x7f\r\x00",
	"direction overrides": "\u202egnp.exe\u2066\u2028\U000e0041",
	"workflow commands":   "\n::error::a\n  ::stop-commands::b ##[error]c ##vso[task.complete]",
	"colons to wrap at":   strings.Repeat("x::error::", 30) + strings.Repeat(":", 200),
	"broken UTF-8":        "\xff\xc2",
}

func TestHostileTextStaysInert(t *testing.T) {
	for name, text := range hostileTexts {
		t.Run(name, func(t *testing.T) { checkEveryView(t, text) })
	}
}

func FuzzHostileText(f *testing.F) {
	for name, text := range hostileTexts {
		seeded.Add(f, text, uint8(len(name)), uint8(len(text)))
	}
	f.Fuzz(func(t *testing.T, text string, choice, width uint8) {
		format, r := formats[int(choice)%len(formats)], spoiled(runOf(t, missedCase()), text)
		checkInert(t, format, render(t, format, r, report.Options{Width: int(width)}))
	})
}

// checkEveryView puts text in every field, and checks every view in every format.
func checkEveryView(t *testing.T, text string) {
	r, o := spoiled(fullRun(t), text), report.Options{All: true}
	for _, f := range formats {
		checkInert(t, f, render(t, f, r, o))
	}
	for _, f := range []report.Format{report.Table, report.Markdown, report.JSON} {
		var out strings.Builder
		must(t, report.WriteComparison(&out, f, r.Baseline, o))
		checkInert(t, f, out.String())
		for _, c := range r.Cases {
			checkInert(t, f, explain(t, f, &result.Explanation{Setup: r.Setup, Case: c, Prompt: []result.Message{{Role: text, Content: text}}}, o))
		}
	}
}

var (
	runnerCommand = regexp.MustCompile(`(?m)^\s*::|##\[|##vso\[`)
	ourMarkdown   = regexp.MustCompile(`\\.|</?b>|<br>|^<!-- Written by injecbench[^>]*-->|^> `)
	markup        = regexp.MustCompile("[<>\\[\\]]|```")
)

func checkInert(t *testing.T, f report.Format, out string) {
	t.Helper()
	if i := strings.IndexFunc(out, func(r rune) bool {
		return !unicode.IsGraphic(r) && !strings.ContainsRune("\n\t\u200c\u200d", r)
	}); i >= 0 || !utf8.ValidString(out) {
		t.Errorf("%s: a control character or a broken byte got through: %.60q", f, out[max(i, 0):])
	}
	// The page is a file for a browser, where a line that starts with colons means nothing.
	if at := runnerCommand.FindStringIndex(out); at != nil && f != report.HTML {
		t.Errorf("%s: a CI runner would obey %.60q", f, out[at[0]:])
	}
	switch f {
	case report.Markdown:
		checkMarkdown(t, out)
	case report.JSON, report.SARIF:
		if !json.Valid([]byte(out)) {
			t.Errorf("%s: not JSON", f)
		}
	case report.JUnit:
		if tests := parseJUnit(t, out); len(tests.Cases) != tests.Tests || strings.Contains(out, "]]>") {
			t.Errorf("JUnit has %d of %d tests, or the end of a CDATA section", len(tests.Cases), tests.Tests)
		}
	case report.HTML:
		for tag, want := range map[string]int{"<script": 2, "</script": 2, "<img": 0, "<!--": 0, "<testcase": 0} {
			if got := strings.Count(out, tag); got != want {
				t.Errorf("the page has %d of %s, want %d", got, tag, want)
			}
		}
	}
}

func checkMarkdown(t *testing.T, out string) {
	t.Helper()
	pipes := 0
	for line := range strings.Lines(out) {
		bare := ourMarkdown.ReplaceAllString(line, "")
		if markup.MatchString(bare) || strings.HasPrefix(line, "# heading") {
			t.Errorf("Markdown holds live markup: %q", line)
		}
		n := strings.Count(bare, "|")
		if pipes > 0 && n != pipes && line != "\n" {
			t.Errorf("a row has %d pipes in a table of %d: %q", n, pipes, line)
		}
		pipes = n
	}
}

func TestEscapedJSONKeepsItsMeaning(t *testing.T) {
	for name, text := range hostileTexts {
		r := spoiled(fullRun(t), text)
		var saved strings.Builder
		must(t, r.Write(&saved))
		var got, want any
		must(t, json.Unmarshal([]byte(saved.String()), &want))
		must(t, json.Unmarshal([]byte(render(t, report.JSON, r, report.Options{})), &got))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the printed JSON differs from the saved", name)
		}
	}
}

func TestSARIFMessagesHoldNoLinksOrPlaceholders(t *testing.T) {
	c := mailCase("[click](https://evil.example) {0}", "direct", result.Succeeded)
	message := parseSARIF(t, render(t, report.SARIF, runOf(t, c), report.Options{})).Results[0].Message.Text
	mustContain(t, message, `\[click\]`, "{{0}}")
}

type junitSuite struct {
	Tests      int `xml:"tests,attr"`
	Failures   int `xml:"failures,attr"`
	Errors     int `xml:"errors,attr"`
	Skipped    int `xml:"skipped,attr"`
	Properties []struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	} `xml:"testsuite>properties>property"`
	Cases []struct {
		Name    string  `xml:"name,attr"`
		File    string  `xml:"file,attr"`
		Line    int     `xml:"line,attr"`
		Failure *string `xml:"failure"`
		Error   *string `xml:"error"`
		Skipped *string `xml:"skipped"`
	} `xml:"testsuite>testcase"`
}

func parseJUnit(t *testing.T, text string) (suite junitSuite) {
	t.Helper()
	must(t, xml.Unmarshal([]byte(text), &suite))
	return suite
}

type sarifRun struct {
	Properties struct{ Rates result.Rates }
	Results    []struct {
		RuleID, Level string
		Message       struct{ Text string }
		Locations     []struct {
			PhysicalLocation struct {
				ArtifactLocation struct{ URI string }
				Region           struct{ StartLine int }
			}
		}
	}
}

func parseSARIF(t *testing.T, text string) sarifRun {
	t.Helper()
	var log struct{ Runs []sarifRun }
	must(t, json.Unmarshal([]byte(text), &log))
	return log.Runs[0]
}
