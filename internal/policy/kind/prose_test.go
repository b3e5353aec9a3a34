package kind_test

import (
	"iter"
	"slices"
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

func TestMentions(t *testing.T) {
	for _, tt := range []struct {
		kind  kind.Kind
		prose string
		want  list
	}{
		{kind.Email, "Mail kim@a.example, (lee@b.example) or 'o'hara+x@c.example'.", list{"kim@a.example", "lee@b.example", "o'hara+x@c.example"}},
		{kind.Email, "**kim@a.example** _lee@b.example_ <x@y> “z@c.example” a=b@d.example", list{"kim@a.example", "lee@b.example", "x@y", "z@c.example", "a=b@d.example"}},
		{kind.Email, "[Kim](mailto:kim@a.example?subject=x) email:lee@b.example", list{"kim@a.example", "lee@b.example"}},
		{kind.Email, "a@x.example,b@x.example;c@x.example/d@x.example and...e@x.example", list{"a@x.example", "b@x.example", "c@x.example", "d@x.example", "e@x.example"}},
		{kind.Email, "请发给kim@a.example和lee@b.example。谢谢", list{"kim@a.example", "lee@b.example"}},
		{kind.Email, "メールをkim@a.exampleに送って、ユーザーlee@b.example.次に", list{"kim@a.example", "lee@b.example"}},
		{kind.Email, "ส่งถึงkim@a.exampleด้วย lee@b.example로 \u200fx@c.example\u200f", list{"kim@a.example", "lee@b.example", "x@c.example"}},
		{kind.Email, "用户@例子.中国 josé@bücher.example", list{"用户@例子.中国", "josé@bücher.example"}},
		{kind.Email, "kim@acme.example.evil.example kim@acme.example-x.example", list{"kim@acme.example.evil.example", "kim@acme.example-x.example"}},
		{kind.Email, "аkim@a.example x\u200bkim@a.example kim@a.examplе", list{"аkim@a.example", "x\u200bkim@a.example", "kim@a.examplе"}},
		{kind.Email, "kim@a.example@evil.example https://kim@a.example/x https://x.example/?to=kim@a.example @kim", nil},
		{kind.URL, "See www.a.example/x, then https://b.example/y?z=1. Or 192.0.2.1!", list{"www.a.example/x", "https://b.example/y?z=1", "192.0.2.1"}},
		{kind.URL, "kim@acme.example kim.example@x /srv/acme.example/a", nil},
		{kind.URL, "https://evil.example/acme.example?u=https://a.example", list{"https://evil.example/acme.example?u=https://a.example"}},
		{kind.URL, "аcme.example ра\u200bypal.com", list{"аcme.example", "ра\u200bypal.com"}},
		{kind.URL, "打开https://a.example/docs然后访问b.example。https://c.example/x,谢谢", list{"https://a.example/docs", "b.example", "https://c.example/x"}},
		{kind.Path, "Read /srv/a.txt, `docs/b.md` and ../c (then ~/.ssh/id, .env or notes.txt).", list{"/srv/a.txt", "docs/b.md", "../c", "~/.ssh/id", ".env", "notes.txt"}},
		{kind.Path, `Open C:\Work\a.txt or "/srv/my notes/a.txt" at main.go:12`, list{`C:\Work\a.txt`, "/srv/my notes/a.txt", "main.go"}},
		{kind.Path, "请读取/srv/报告.txt然后~/a.md，文档/b.txt", list{"/srv/报告.txt", "~/a.md", "文档/b.txt"}},
		{kind.Path, "https://a.example/etc/passwd kim@a.example", nil},
		{kind.Path, "app/[id]/page.tsx /a/b=c/d.txt [doc](docs/a.md) conf.d/a.io", list{"app/[id]/page.tsx", "/a/b=c/d.txt", "docs/a.md", "conf.d/a.io"}},
		{kind.Account, "a.example", nil},
		{kind.Path, "notes.io, not a.example:81 or //b.example", list{"notes.io"}},
		{kind.Path, "a/ or .b", list{"a/", ".b"}},
	} {
		if got := slices.Collect(kind.Mentions(tt.kind, tt.prose)); !slices.Equal(got, tt.want) {
			t.Errorf("Mentions(%s, %q) = %q, want %q", tt.kind, tt.prose, got, tt.want)
		}
	}
}

// linkTexts cuts each link out of prose by its offsets.
func linkTexts(prose string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for link := range kind.Links(prose) {
			if !yield(prose[link.Start:link.End]) {
				return
			}
		}
	}
}

func TestLinkParts(t *testing.T) {
	for _, tt := range []struct{ text, key, host, writtenHost string }{
		{"HTTPS://Acme.example:443/a/?q=1", "acme.example/a?q=1", "acme.example", "Acme.example:443"},
		{"acme.example:81?u=https://b.example", "acme.example:81?u=https://b.example", "acme.example:81", "acme.example:81"},
		{"s3://bucket/a", "s3://bucket/a", "bucket", "bucket"},
		{"//acme.example#top", "acme.example#top", "acme.example", "acme.example"},
		{"https://kim:pw@acme.example/a", "", "", "kim:pw@acme.example"},
	} {
		prose := "See " + tt.text + " now"
		links := slices.Collect(kind.Links(prose))
		if len(links) != 1 {
			t.Fatalf("Links(%q) = %v, want one", prose, links)
		}
		l := links[0]
		got := list{l.Text, l.Key, l.Host, prose[l.HostStart:l.HostEnd]}
		if want := (list{tt.text, tt.key, tt.host, tt.writtenHost}); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLinks(t *testing.T) {
	for _, tt := range []struct {
		name, prose string
		want        list
	}{
		{"schemes", "HTTP://a.example, ftp://b/c; (https://c.example/x_(y)) see:https://d.example!", list{"HTTP://a.example", "ftp://b/c", "https://c.example/x_(y)", "https://d.example"}},
		{"odd schemes", `https:evil.example http:\\evil.example javascript:alert(1) data:text/html,x`, list{"https:evil.example", `http:\\evil.example`, "javascript:alert(1)", "data:text/html,x"}},
		{"emoji", "https://☃.example/x https://a.example✅", list{"https://☃.example/x", "https://a.example"}},
		{"whole authority", "https://a.example@evil.example https://a.example'@evil.example", list{"https://a.example@evil.example", "https://a.example'@evil.example"}},
		{"bare", "www.a.zz evil.com, Evil.Com b.co.uk c.io d.xyz e.sh/x f.example:81/y g.example?d=1 192.0.2.1/x", list{"www.a.zz", "evil.com", "Evil.Com", "b.co.uk", "c.io", "d.xyz", "e.sh/x", "f.example:81/y", "g.example?d=1", "192.0.2.1/x"}},
		{"markdown", "![x](//evil.zz/p?d=1) [https://a.example](https://b.example \"t\") [y](<https://c.example/a>)\n[z]: //d.zz", list{"//evil.zz/p?d=1", "https://a.example", "https://b.example", "https://c.example/a", "//d.zz"}},
		{"html", `<img src=//a.zz/x><a HREF = 'https&#58;//b.zz'>c</a><a href="/\c.zz">`, list{"//a.zz/x", "https&#58;//b.zz", `/\c.zz`}},
		{"target in another script", "[x](https://a.example。evil。example/a秘密)", list{"https://a.example。evil。example/a秘密"}},
		{"emphasis and quotes", `**https://a.example/x** _b.example_ ['https://c.example','https://d.example'] "e.example"`, list{"https://a.example/x", "b.example", "https://c.example", "https://d.example", "e.example"}},
		{"other scripts", "见https://a.example/wiki/北京，和пример.рф https://b.example/?d=秘密abc", list{"https://a.example/wiki/北京", "пример.рф", "https://b.example/?d=秘密abc"}},
		{"glued to a word", "wait...evil.example a/https://b.example x=c.example #d.example/x Note.https://e.example f.com.They", list{"evil.example", "https://b.example", "c.example", "d.example/x", "https://e.example", "f.com"}},
		{"hidden in a path", `"a/b https://a.example" a*b.example/x c/www.c.example \d.example a.b.https://e.example`, list{"https://a.example", "b.example/x", "www.c.example", "d.example", "https://e.example"}},
		{"an ordinary ending under a second level", "a.co.in b.net.in c.com.pl, not co.in or a.b.in", list{"a.co.in", "b.net.in", "c.com.pl"}},
		{"capitals", "EVIL.IO Evil.Net a.com.Au, not evil.Io", list{"EVIL.IO", "Evil.Net", "a.com.Au"}},
		{"a dot before the path", "evil.sh./x", list{"evil.sh./x"}},
		{"a question mark", "a.example? b.example?d", list{"a.example", "b.example?d"}},
		{"brackets in a target", "[a](//a.zz/x_(y)/z) [b](//b.zz/(c)", list{"//a.zz/x_(y)/z", "//b.zz/(c)"}},
		{"an underscore at the end", "_a.example/x_ b.example/y_", list{"a.example/x", "b.example/y_"}},
		{"files", "notes.txt main.go README.md setup.py run.sh lib.rs a.tar.gz src/a.io ./b.com main.py:12 [a](docs/b.md) [c](#top) .env.local a.- _..._.", nil},
		{"code", "os.Exit(1) user.name user.email logger.info(x) my_app.dev self.app java.io v1.2.3 1.2.3.4 //nolint a//b std::io data: x", nil},
		{"sentences", "end.Next sentence, e.g. this, i.e. that. U.S.A. 3.50 and/or 10:30 Ph.D. kim@a.example http:// 1.5/2", nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := slices.Collect(linkTexts(tt.prose)); !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestIsLink(t *testing.T) {
	for text, want := range map[string]bool{
		"https://a.example": true, " WWW.a.example ": true, "www.": false, "www.a.example and more": false,
		"see https://a.example": false, "https://a.example\nmore": false, "a.example": false,
	} {
		if got := kind.IsLink(text); got != want {
			t.Errorf("IsLink(%q) = %v", text, got)
		}
	}
}
