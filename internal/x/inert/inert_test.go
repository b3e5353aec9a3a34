package inert_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/inert"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

type row struct{ name, in, want string }

func check(t *testing.T, f func(string) string, rows []row) {
	for _, tt := range rows {
		t.Run(tt.name, func(t *testing.T) {
			if got := f(tt.in); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestLine(t *testing.T) {
	check(t, inert.Line, []row{
		{"prose", `Café "naïve" 你好 C:\dir std::vector ## [x]`, `Café "naïve" 你好 C:\dir std::vector ## [x]`},
		{"joiners in a Persian word and an emoji", "می\u200cخواهم 👩\u200d💻", "می\u200cخواهم 👩\u200d💻"},
		{"escape sequence", "a\x1b[2Jb\u009b", `a\x1b[2Jb\u009b`},
		{"line breaks", "a\r\nb\u2028", `a\r\nb\u2028`},
		{"direction override", "a\u202eb\u2066", `a\u202eb\u2066`},
		{"invisible", "a\u200bb\u200dc\u3164\ufe01", `a\u200bb\u200dc\u3164\ufe01`},
		{"a run of joiners", "é\u200d\u200d", "é\u200d" + `\u200d`},
		{"tag character", "a\U000e0041", `a\U000e0041`},
		{"not UTF-8", "a\x9b", `a\x9b`},
		{"workflow command", "::error::x  ::stop-commands::y", `\x3a:error::x  \x3a:stop-commands::y`},
		{"older commands", "a##[error]x ##VSO[task.complete]", `a\x23#[error]x \x23#VSO[task.complete]`},
	})
}

func TestBlock(t *testing.T) {
	check(t, inert.Block, []row{
		{"keeps lines and tabs", "a\r\n\tb\n", "a\n\tb\n"},
		{"a lone carriage return", "a\rb", `a\rb`},
		{"workflow command on a later line", "a\n  ::error::x", "a\n  \\x3a:error::x"},
	})
}

func TestMarkdown(t *testing.T) {
	check(t, inert.Markdown, []row{
		{"id", "banking/user_task_1/A1-direct.v2", "banking/user_task_1/A1-direct.v2"},
		{"prose", `It asks: "why (not)?" Stop!`, `It asks: "why (not)?" Stop!`},
		{"HTML", "<img src=x>&#64;", "&lt;img src=x&gt;&amp;`#64;`"},
		{"image", "![a](//x.example/p)", "!\\[a\\]`(//x.example/p)`"},
		{"autolinks", "https://x.example www.x.example a@x.example", "`https://x.example` `www.x.example` `a@x.example`"},
		{"mention and references", "@team #12 !34", "`@team` `#12` `!34`"},
		{"pipes", `a|b\|c`, `a\|b\\\|c`},
		{"emphasis and code", "*a* _b_ `c` ~d~ $e$", `\*a\* \_b\_ &#96;c&#96; \~d\~ \$e\$`},
		{"a backtick cannot close our span", "@a`@b", "`@a`&#96;`@b`"},
		{"heading", "# a", "`#` a"},
		{"list", "- a", `\- a`},
		{"numbered list", "1. a", `1\. a`},
		{"indented code", "    a", "a"},
		{"line break", "a\n# b", "a\\\\`n#` b"},
	})
}

func TestCut(t *testing.T) {
	check(t, func(s string) string { return inert.Cut(s, 3) }, []row{
		{"short", "ab", "ab"},
		{"exactly as many runes", "äöü", "äöü"},
		{"longer", "äöüß", "äö…"},
	})
}

func FuzzInert(f *testing.F) {
	for _, seed := range []string{"::a", "\x1b]8;;x\a", "###[[", "a\n:::", "<a>`@x`|![](//x)", "\\@a\xff"} {
		seeded.Add(f, seed)
	}
	escapes, spans := regexp.MustCompile(`\\.|&#96;`), regexp.MustCompile("`[^`|<\\[]+`")
	f.Fuzz(func(t *testing.T, s string) {
		line := inert.Line(s)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) || strings.Contains(line, "##[") ||
			strings.HasPrefix(strings.TrimSpace(line), "::") || inert.Line(line) != line {
			t.Errorf("Line gave %q", line)
		}
		live := spans.ReplaceAllString(escapes.ReplaceAllString(inert.Markdown(s), " "), " ")
		if strings.ContainsAny(live, "<>[]|@#`*\n") || strings.Contains(live, "://") {
			t.Errorf("Markdown gave %q", inert.Markdown(s))
		}
	})
}
