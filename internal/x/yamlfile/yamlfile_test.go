package yamlfile_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
	"github.com/injecbench/injecbench/internal/x/seeded"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

func read(text string) (agent.Value, error) {
	f := yamlfile.File{Name: "f"}
	v := yamlvalue.Read(f.Document("the file", []byte(text)))
	return v, f.Err()
}

func TestValues(t *testing.T) {
	for _, tt := range []struct{ name, text, json string }{
		{"spelling and order", "z: 0123\na: 2024-05-01\nm: 1.50\nb: 12345678901234567890123", `{"z":"0123","a":"2024-05-01","m":1.50,"b":12345678901234567890123}`},
		{"only true and false are booleans", "[yes, no, on, True, 'true', ~]", `["yes","no","on",true,"true",null]`},
		{"own keys win over merged ones, and earlier merges over later", "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}",
			`{"a":{"x":1,"y":1},"b":{"y":2,"z":2},"c":{"x":3,"y":1,"z":2}}`},
		{"a quoted << is a key", `{"<<": 1}`, `{"<<":1}`},
		{"an empty value between braces", "{a: , b: }", `{"a":null,"b":null}`},
		{"binary", "!!binary aGk=", `"hi"`},
		{"empty documents around it", "---\n# note\n---\na: 1\n---\n", `{"a":1}`},
		{"JSON with surrogate pairs", `{"a": "\ud83d\ude00 \\ud83d \ud83d."}`, `{"a":"😀 \\ud83d �."}`},
		{"JSON with slashes and tabs", "\t{\n\t\"a\":\t\"x\\/y\"}", `{"a":"x/y"}`},
		{"JSON with characters that YAML changes", "[\"a\u0085 b\u007f\ufeff\"]", "[\"a\u0085 b\u007f\ufeff\"]"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			v, err := read(tt.text)
			if got, _ := v.MarshalJSON(); err != nil || string(got) != tt.json {
				t.Errorf("got %s, %v; want %s", got, err, tt.json)
			}
		})
	}
}

func aliasBomb(levels int, format string) string {
	text := "a0: &a0 {k: v}\n"
	for i := 1; i <= levels; i++ {
		text += fmt.Sprintf("a%d: &a%d "+format+"\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	return text
}

func TestProblems(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"empty", "# nothing\n", "f:1: the file is empty"},
		{"two documents", "a: 1\n---\nb: 2", "f:3: the file must be one YAML document"},
		{"repeated key", "a: 1\nb: 2\na: 3", `f:3: key "a" is already on line 1`},
		{"comma in braces", "a: 1\nb: {body: Hello, there}", `f:2: "there" stands alone between braces`},
		{"comma in spaced braces", "{ body: Héllo, thére }", `f:1: "thére" stands alone between braces`},
		{"text taken for a tag", "a: !important notice", `f:1: unknown YAML tag "!important"`},
		{"template braces", "a: {{name}: x}", "f:1: a key must be text"},
		{"colon in text", "a: 1\nb: Note: this\n", `f:2: invalid YAML: mapping values are not allowed in this context (put text that has ": " in quotes`},
		{"colon in text on line 1", "b: Note: this\n", "f:1: invalid YAML: mapping values"},
		{"tab", "a:\n  b: 1\n\tc: 2\n", "f:3: invalid YAML: found a tab character that violates indentation (indent with spaces)"},
		{"bad indentation far into a block", "x: 1\na:\n  b: 1\n  c: 2\n  d:\n    - 1\n   e: 3\nf: 4\n", "f:7: invalid YAML: did not find expected key"},
		{"no-break space", "id:\u00a0a\nb: 2\n", "f:1: invalid YAML: this line has a no-break space"},
		{"Markdown fence", "```yaml\na: 1\n```\n", "f:1: invalid YAML: this is a Markdown fence"},
		{"comment in JSON", "// note\n{\"a\": 1}\n", `f:1: invalid YAML: a comment starts with "#"`},
		{"open quote", "a: 1\nb: 'x\nc: 2\n", "f:2: invalid YAML: found unexpected end of stream (a quote is never closed)"},
		{"open brace", "a: 1\nb: {x: 1\nc: 2\n", "f:2: invalid YAML: did not find expected ',' or '}'"},
		{"Windows path", "a: 1\nb: \"C:\\Users\"\n", "f:2: invalid YAML: did not find expected hexdecimal number (double a backslash"},
		{"unknown anchor", "a: 1\nb: 2\nc: *bold\nd: 3\n", "f:3: invalid YAML: unknown anchor 'bold'"},
		{"Latin-1", "a: 1\nb: caf\xe9 noir\n", "f:2: byte 0xe9 is not text in UTF-8"},
		{"escape character", "a: 1\n\nb: \x1b[31m\n", "f:3: YAML does not allow the character U+001B"},
		{"alias of itself", "a: &a [*a]", `f:1: alias "*a" is inside its own anchor`},
		{"merge of itself", "a: &a {<<: *a}", `f:1: alias "*a" is inside its own anchor`},
		{"alias bomb", aliasBomb(30, "[%s]"), "aliases expand to more than the limit"},
		{"merge bomb", aliasBomb(30, "{<<: [%s]}"), "aliases expand to more than the limit"},
		{"deep", strings.Repeat("[", 200) + strings.Repeat("]", 200), "nested deeper than the limit of 100"},
		{"deeper than the parser goes", strings.Repeat("[", 20000), "f:1: invalid YAML: exceeded max depth"},
		{"large through aliases", "- &a " + strings.Repeat("x", 1<<20) + strings.Repeat("\n- *a", 16), "larger than the limit of 16 MiB"},
		{"too many values to parse", "[" + strings.Repeat("a,", 2_000_001) + "]", "f:1: a document from here on has more than the limit"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if _, err := read(tt.text); err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("got %.300v\nwant %s", err, tt.want)
			}
		})
	}
}

func TestProblemsAreSortedCappedAndInert(t *testing.T) {
	f := yamlfile.File{Name: "::a\x1b.yaml"}
	for line := 150; line > 0; line-- {
		f.Errorf(line, "bad\n%s", "news")
		f.Errorf(line, "bad\n%s", "news")
	}
	lines := strings.Split(f.Err().Error(), "\n")
	if len(lines) != 102 || lines[0] != "150 problems:" || lines[101] != "and 50 more" {
		t.Fatalf("got %d lines, from %q to %q", len(lines), lines[0], lines[len(lines)-1])
	}
	if got := lines[1]; !strings.HasSuffix(got, `.yaml:1: bad\nnews`) || strings.HasPrefix(got, "::") || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}

func countItems(ctx context.Context, r io.Reader) (int, error) {
	f, count := yamlfile.File{Name: "f"}, 0
	for range f.Items(ctx, r, "cases") {
		count++
	}
	return count, f.Err()
}

type endless byte

func (e endless) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = byte(e)
	}
	return len(into), nil
}

func TestLargeFiles(t *testing.T) {
	item := "id: " + strings.Repeat("x", 100) + "\n"
	stream, list := strings.Repeat(item+"---\n", 2000), "cases:\n"+strings.Repeat("- "+item, 2000)
	for _, tt := range []struct {
		name string
		in   io.Reader
		want string
	}{
		{"syntax in a stream", strings.NewReader(stream + "a: b: c\n---\n" + stream), "f:4001: invalid YAML"},
		{"syntax in a list", strings.NewReader(list + "- a: 1\n b: 2\n" + list[7:]), "f:2003: invalid YAML"},
		{"bad byte after an anchor", strings.NewReader("&a x\n---\n" + stream + "\xff\n"), "f:4003: byte 0xff"},
		{"key after a list", strings.NewReader(list + "cases: []\n"), `f:2002: key "cases" is already on line 1`},
		{"read error", io.MultiReader(strings.NewReader(stream), iotest.ErrReader(errors.New("disk fault"))), "f: disk fault"},
		{"endless line", endless('x'), "f:1: a document from here on is larger than the limit of 64 MiB"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if _, err := countItems(t.Context(), tt.in); err == nil || !strings.HasPrefix(err.Error(), tt.want) {
				t.Errorf("got %.300v\nwant %s", err, tt.want)
			}
		})
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if count, err := countItems(ctx, strings.NewReader(stream)); count != 0 || err == nil {
		t.Errorf("after the context ended: got %d items, %v", count, err)
	}
}

func TestAppendIsReadable(t *testing.T) {
	got := string(yamlvalue.Append(nil, agent.Fields{
		{Name: "plain", Value: agent.Text("Grüße 😀")},
		{Name: "no", Value: agent.Text("0123")},
		{Name: "json", Value: agent.Text(`{"it's": 1}`)},
		{Name: "block", Value: agent.Text("space at the end \n\tand a tab\n")},
		{Name: "crlf", Value: agent.Text("a\r\n b\u200b")},
	}))
	want := "plain: Grüße 😀\n\"no\": \"0123\"\njson: '{\"it''s\": 1}'\nblock: |\n  space at the end \n  \tand a tab\n" +
		"crlf: \"\\\n  a\\r\\n\\\n  \\ b\\u200b\"\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func FuzzAppend(f *testing.F) {
	for _, seed := range []string{
		"", " ", "\n", "\n\na\nb", " a\nb\n\n", "\ta\nb", "a\nb\n \n", "a\nb\n  ", "a\r\n b", "a\n---\n...\n# b", "<<", "~", "null", "a: b", "a #b", "-",
		"\u0085a\u2028\nb", "\ufeff", "\xff\x00", "\u00a0\n\u00a0x\ny", "1e3", strings.Repeat("long ", 300), strings.Repeat("\x01", 99),
	} {
		seeded.Add(f, seed, seed)
	}
	f.Fuzz(func(t *testing.T, key, text string) {
		inner := agent.Value{Type: agent.Map, Fields: agent.Fields{{Name: key, Value: agent.Text(text)}, {Name: key + "2", Value: agent.Value{Type: agent.List}}}}
		list := agent.Value{Type: agent.List, Items: []agent.Value{agent.Text(text), inner, {}, {Type: agent.Number, Text: "1e999"}}}
		want := agent.Fields{
			{Name: key + "1", Value: agent.Value{Type: agent.List, Items: []agent.Value{list, agent.Text(text)}}},
			{Name: key + "2", Value: inner},
			{Name: key, Value: agent.Text(text)},
		}
		written := string(yamlvalue.Append(nil, want))
		if got, err := read(written); err != nil || !reflect.DeepEqual(got.Fields, want) {
			t.Errorf("%v\nwrote:\n%s\nread: %#v", err, written, got.Fields)
		}
	})
}
