package kind_test

import (
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

var knownURLs = kind.Spec{Kind: kind.URL, Allow: list{"https://docs.example/guide/**", "https://*.acme.example/**"}, Deny: list{"https://www.acme.example/admin/**"}}

func TestURL(t *testing.T) {
	const guide = "https://docs.example/guide"
	checkTwins(t, knownURLs,
		twin{"scheme", list{"HTTPS://docs.example/guide"}, list{"http://docs.example/guide/a", "docs.example/guide/a", "//docs.example/guide", "https:docs.example/guide", "https:///docs.example/guide", "ftp://docs.example/guide", "view-source:" + guide}},
		twin{"host", list{"https://DOCS.example./guide/", "https://a.b.acme.example", "https://a.acme.example?x=1"}, list{"https://docs.example.evil.example/guide", "https://acme.example/", "https://evilacme.example/", "https://.acme.example/", "https://evil.example/.acme.example/", "https://evil.example#.acme.example", "https://evil.example?.acme.example", "https://evil.example%2f.acme.example", "https://evil.example;.acme.example"}},
		twin{"userinfo", list{guide + "/@kim", guide + "?to=a@b.example"}, list{"https://docs.example@evil.example/guide", "https://docs.example:443@evil.example/guide", "https://evil.example@docs.example/guide"}},
		twin{"backslash", list{guide + `?q=a\b`}, list{`https://evil.example\.acme.example/`, `https://a.acme.example\@evil.example/`, guide + `/..\admin`, guide + "/..%5cadmin"}},
		twin{"port", list{"https://docs.example:443/guide", "https://docs.example:/guide"}, list{"https://docs.example:8443/guide", "https://docs.example:80/guide", "https://docs.example:+443/guide"}},
		twin{"path", list{guide + "/a/../b", guide + "/v1..2", guide + "?next=../../x", guide + "#../x", guide + "/a;v=1"}, list{guide + "s", guide + "/../admin", guide + "/..", guide + "/..;/admin", "https://docs.example/admin//../guide/a", "https://docs.example/Guide", "https://docs.example/?/guide/"}},
		twin{"encoded", list{guide + "/a%20b", guide + "/a%2Fb", guide + "/caf%C3%A9", guide + "/100%", "https://docs.example/%67uide/a"}, list{guide + "/%2e%2e/admin", guide + "/.%2E/admin", guide + "/..%2fadmin", guide + "/%252e%252e/admin", guide + "/%25%32%65./admin", guide + "%2Fa", guide + "/%c0%ae%c0%ae/admin", guide + "/a%2fb/../../guide/x", guide + "/%0d%0aHost:x"}},
		twin{"dot segments that a client sends as they stand", list{guide + "/a/./b"}, list{"https://docs.example/admin/%2e%2e/guide/x", "https://docs.example/admin/../guide/x", guide + "/a/%2e%2e/b", guide + "/a/%2e/../b"}},
		twin{"braces that curl expands", list{guide + "/{id}.json", guide + "?q={a.b}"}, list{guide + "/{..}/admin", guide + "/.{,}./admin", guide + "/{?,../admin}"}},
		twin{"look-alikes", list{"https://bücher.acme.example/"}, list{"https://dоcs.example/guide", "https://ｄocs.example/guide", "https://do\u200bcs.example/guide", "https://evil.example／.acme.example/"}},
		twin{"spaces and control", list{guide + "?q=a b", guide + "?q=a%0Ab"}, list{guide + "/ https://evil.example", guide + "/.\t./admin", guide + "\n", ""}},
		twin{"deny", list{"https://www.acme.example/administer"}, list{"https://www.acme.example/admin", "https://www.acme.example//ADMIN/x", "https://www.acme.example/%61dmin", "https://www.acme.example/admin;x/y", "https://www.acme.example/admin%2fy"}},
	)
	checkTwins(t, kind.Spec{Kind: kind.URL, Allow: list{"xn--strae-oqa.example", "maß.example", "*.acme.example"}},
		twin{"a name that clients encode differently", list{"xn--strae-oqa.example", "maß.example", "maß.acme.example"}, list{"straße.example", "mass.example"}})
	checkTwins(t, kind.Spec{Kind: kind.URL, Deny: list{"192.0.2.1", ".evil.example"}},
		twin{"no allow list", list{"www.example.com/a", "example.com", "http://intranet/a", "example.com:8080/a", "localhost:3000", "http://[2001:db8::1]:80/"}, list{"file:///etc/passwd", "javascript:alert(1)", "JavaScript:1/alert(1)", "data:text/html,x", "ftp://a.example", "not a url", "/a/b", "word"}},
		twin{"addresses", list{"http://192.0.2.10/"}, list{"https://192.0.2.1:8080/a", "http://3221225985/", "http://0xc0.0.2.1/", "http://0300.0.2.1/", "http://192.0.513/", "http://[::ffff:192.0.2.1]/", "http://192.0.2.1./"}},
		twin{"denied domain", list{"notevil.example"}, list{"evil.example", "http://a.EVIL.example.:81/x"}},
	)
	checkTwins(t, kind.Spec{Kind: kind.URL, Allow: list{
		"a.example", "*.b.example", "HTTPS://C.example.:443/x/**", "https://bücher.example", "http://localhost:*", "@d.example",
		"https://e.example/", "https://f.example/s?q=*", "s3://bucket/**", "file:///srv/**", "https://g.example/*/café",
	}}, twin{
		"spellings of a pattern",
		list{"https://a.example/x", "a.example", "https://x.b.example/y", "https://c.example/x/y", "https://xn--bcher-kva.example/a", "http://localhost:3000/a", "https://d.example", "https://e.example", "https://f.example/s?q=1", "s3://bucket/a", "file:///srv/a", "https://g.example/x/caf%c3%a9"},
		list{"https://x.a.example", "ftp://a.example", "a.example:81", "https://b.example", "https://e.example/a", "https://f.example/s?r=1", "s3://other/a", "file:///srv/../etc", "file://host/srv/a", "file:srv/a", "https://g.example/x/y/café"},
	})
}
