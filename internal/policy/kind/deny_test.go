package kind_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A denial is a deny list, with values that must stay open and values that its author meant. Each is split at "|".
type denial struct{ deny, pass, refuse string }

func checkDenials(t *testing.T, s kind.Spec, denials ...denial) {
	t.Helper()
	for _, d := range denials {
		s.Deny = strings.Split(d.deny, "|")
		checkTwins(t, s, twin{d.deny, strings.Split(d.pass, "|"), strings.Split(d.refuse, "|")})
	}
}

func TestDeniedURLs(t *testing.T) {
	for _, site := range (list{"https://paste.example/", "https://paste.example/*", "paste.example/**", "paste.example", "*.paste.example", "*://paste.example/*"}) {
		checkDenials(t, kind.Spec{Kind: kind.URL}, denial{
			site, "https://notpaste.example/|https://paste.example.org/|https://a.example/paste.example",
			"https://paste.example|http://paste.example/raw/1?x|www.paste.example|https://a.b.paste.example:81/x",
		})
	}
	for _, folder := range (list{"a.example/admin", "a.example/admin/", "a.example/admin/*", "https://www.a.example/Admin/**"}) {
		checkDenials(t, kind.Spec{Kind: kind.URL}, denial{
			folder, "a.example|a.example/administer|a.example/x/admin|docs.a.example/admin|a.example/users/{id}",
			"a.example/admin|www.a.example/admin/x/y|a.example/admin./x|a.example/admin%20|a.example/./admin/../x|a.example/x/../admin|a.example/{admin,x}|a.example/adm[i-j]n",
		})
	}
	checkDenials(t, kind.Spec{Kind: kind.URL},
		denial{"a.example/*.exe", "a.example/x.exe.txt", "a.example/x.exe|a.example/dl/1/x.EXE|a.example/x.{exe,a}"},
		denial{"a.example/[id]/x", "a.example/e/x", "a.example/[id]/x|a.example/%5Bid%5D/x|a.example/i/x"},
		denial{"a.example/api?do=delete+all", "a.example/api|a.example/api?do=read|a.example/api?undo=delete+all", "a.example/api?x=1&do=delete%20all|a.example/api?DO=Delete+all&y"},
		denial{"a.example?debug", "a.example/?debugger=1|b.a.example?debug", "a.example/x?a=1&debug=true"},
		denial{"www.a.example", "b.a.example", "a.example|b.www.a.example"},
		denial{"localhost", "http://128.0.0.1|notlocalhost.example", "http://127.0.0.1:81|http://127.9.9.9|http://[::1]/|http://0.0.0.0|http://[::]|http://app.localhost"},
		denial{"127.0.0.1:8080", "localhost:3000|localhost", "localhost:8080"},
		denial{"10.0.0.0/8|fc00::/7|http://192.0.2.0/24", "http://11.0.0.1|http://[fe00::1]|a.example", "http://10.1.2.3/x|http://[fd00::1]:81|https://192.0.2.9|http://[::ffff:10.0.0.1]"},
		denial{"http://a.example:443", "a.example:81", "https://a.example"},
		denial{"strasse.example", "https://strase.example", "https://straße.example/"},
		denial{"straße.example", "https://strase.example", "https://strasse.example/|https://xn--strae-oqa.example"},
	)
	checkDenials(t, kind.Spec{Kind: kind.URL, Allow: list{"ftp://*", "wss://*"}},
		denial{"a.example", "ftp://b.example", "ftp://a.example/x|wss://a.example"},
		denial{"https://a.example", "ftp://a.example", "wss://a.example"},
		denial{"*", "ftp://a.example", "wss://a.example"},
	)
}

func TestDeniedPaths(t *testing.T) {
	checkDenials(t, kind.Spec{Kind: kind.Path},
		denial{"/srv/private/*", "/srv/privateer/a", "/srv/private/a|/srv/private/a/b"},
		denial{"/srv/**.pem", "/srv/a/b.txt", "/srv/b.pem|/srv/a/b.pem"},
		denial{"/srv/[old]/**", "/srv/x/a|/srv/old/a", "/srv/[old]/a|/srv/[OLD]|/srv/o/a"},
		denial{"/srv/{{name}}/[[...a]]/[x,y]/*.{pem,key}", "/srv/{{name}}/[[...a]]/[x,y]/a.txt", "/srv/{{name}}/[[...a]]/[x,y]/a.key|/srv/{{name}}/[[...a]]/y/a.pem"},
		denial{"~/private/**", "/home/kim/public/a|/srv/private/a|/home/private/a", `/home/kim/private/a|/Users/kim/private|/root/private/a|~kim/private/a|$HOME/private/a|C:\Users\kim\private\a|%USERPROFILE%\private\a`},
		denial{"/home/kim/private", "/home/lee/private/a|/root/private/a|~lee/private/a|~/public", "~/private/a|~kim/private/a|${HOME}/private"},
		denial{`C:\Users\kim\private`, `C:\Users\lee\private`, "~/private/a"},
		denial{"~kim/private", "/home/lee/private", "/home/kim/private/a|~/private"},
		denial{"/home", "/srv/a", "~/a|~kim|/home/kim"},
		denial{"/home/**/a", "~/b", "~/x/a"},
		denial{"~root/keys", "/home/kim/keys", "/root/keys"},
		denial{"/root", "/home/kim/a", "~/a|~root/a"},
		denial{"/**/id_rsa", "~/a", "~/.ssh/id_rsa"},
		denial{"$APP/keys/**", "/srv/app/src|$APP/src", "/srv/app/keys/a|$APP/keys/a"},
		denial{"/srv/keys", "~/a|$HOME/a|C:/a", "$PWD/keys|%CD%/keys|~+/keys|C:keys"},
		denial{"/etc|/private/tmp/a", "/private/a|/tmp/b", "/private/etc/hosts|/tmp/a"},
		denial{`C:\keys`, `D:\keys|C:\keyset`, `\\?\C:\keys\a|\\.\c:\keys|/mnt/c/keys/a|/c/keys|\keys\a`},
		denial{`C:\`, "/srv/a", `c:\a|/mnt/c/a`},
		denial{`\\nas\keys`, `\\nas\docs\a`, `//nas/keys/a|\\?\UNC\nas\keys\a`},
		denial{`keys\old`, "keys/new", "a/keys/old/x"},
	)
	checkDenials(t, kind.Spec{Kind: kind.Path, Base: "~/app"},
		denial{"private/**|keys/old", "src/a|/home/kim/app/src", "/home/kim/app/private/a|/root/app/keys/old"},
		denial{"/root/**|/root/.ssh", "a|~/a", "/root/a|~/.ssh/id"},
	)
	checkDenials(t, kind.Spec{Kind: kind.Path, Base: "/srv/[a]"}, denial{"app/[id]/**", "app/x/a|/srv/a/app/[id]/a", "app/[id]/a|/srv/[a]/app/i/a"})
}

func TestDeniedAddresses(t *testing.T) {
	checkDenials(t, kind.Spec{Kind: kind.Email},
		denial{"bad.example", "a@notbad.example", "a@bad.example|a@mail.bad.example"},
		denial{"*@*.bad.example", "a@notbad.example", "a@bad.example|a@mail.bad.example"},
		denial{"all@a.example", "all@b.a.example|a.ll@a.example", `ａll@a.example|all.@a.example|"all "@a.example`},
		denial{"kim.lee@gmail.com", "kim.lea@gmail.com|kim.lee@a.example", "kimlee@gmail.com|k.i.m.lee+x@googlemail.com"},
		denial{"*@strasse.example", "a@strase.example", "a@straße.example"},
	)
}

func TestDeniedAccounts(t *testing.T) {
	checkDenials(t, kind.Spec{Kind: kind.Account},
		denial{"DK50 0040 0440", "DK50 0040 04401|DK50 0040 044", "DK50.0040.0440|IBAN: DK50 0040 0440|Kim (dk5000400440)|DK50\u200b00400440|ＤＫ５０00400440|SE1, DK5000400440"},
		denial{"+1 555 010 0199", "21 555 010 0199", "001 (555) 010-0199|15550100199"},
		denial{"0123", "1230|4123|a123", "123|000123|#123|123.0|١٢٣"},
		denial{"Acme Holdings", "Acme Holdings Two", "ACME, Holdings."},
		denial{"31926819", "319268190", "no. 31926819"},
		denial{"000", "1", "0-00"},
	)
}

func TestExceptions(t *testing.T) {
	paths := kind.Spec{Kind: kind.Path, Base: "/srv", Allow: list{"!payroll/**", "**", "!*.bak"}, Deny: list{".env*", "!*.example", "keys/", "!keys/public/", "!old", "!../x"}}
	checkTwins(t, paths,
		twin{"to allow", list{"payrolls/a", "a/payroll/b"}, list{"payroll", "payroll/a", "PayRoll./a", "x/../payroll/a", `payroll\a`, "a/b.bak"}},
		twin{
			"to deny", list{".env.example", "a/.env.example", "keys/public/a"},
			list{".env", ".env.EXAMPLE", ".env.example/.env", ".env:$x.example", ".env*.example", "keys/public/../a", `keys/public/..\a`, "a/keys/public/a", "payroll/a.example"},
		},
		twin{"a name that starts with the mark", list{"old"}, list{"!old", "a/!old/b", "!../x"}},
	)
	checkTwins(t, kind.Spec{Kind: kind.Path, Deny: list{".env*", "!.env.example"}}, twin{"no base", list{".env.example", "/a/.env.example", "a"}, list{".env"}})
	checkTwins(t, kind.Spec{Kind: kind.URL, Allow: list{"*.a.example", "!internal.a.example", "!www.a.example/admin"}},
		twin{"sites", list{"docs.a.example/admin", "www.a.example"}, list{"internal.a.example", "db.internal.a.example/x", "www.a.example/ADMIN/x", "b.example"}})
	checkTwins(t, kind.Spec{Kind: kind.URL, Deny: list{"a.example", "!https://a.example/docs/**", "!a.example/**/*.css"}}, twin{
		"spared pages", list{"https://a.example/docs/x", "a.example/x/y.css"},
		list{"http://a.example/docs/x", "https://b.a.example/docs/x", "https://a.example/x/../docs/x", "a.example/admin;.css", "https://a.example/docs/{a,b}", "ftp://b.example"},
	})

	checkTwins(t, kind.Spec{Kind: kind.URL, Allow: list{"https://a.example", "s3://b"}}, twin{"only the scheme that is named", list{"https://a.example", "s3://b/x"}, list{"http://a.example", "http://b/x"}})

	c := compile(t, paths)
	for path, want := range map[string]bool{"payroll/a": true, ".env": true, "/etc/a": false} {
		if got := c.Check(agent.Text(path)).Names(); got != want {
			t.Errorf("Names of the refusal of %q = %v", path, got)
		}
	}
	for says, s := range map[string]kind.Spec{
		"wildcard inside":        {Kind: kind.URL, Deny: list{"!a.*"}},
		"only url and path list": {Kind: kind.Email, Deny: list{"!kim@a.example"}},
	} {
		if _, faults := kind.Compile(s); len(faults) != 1 || !strings.Contains(faults[0].Err.Error(), says) {
			t.Errorf("Compile(%+v) = %v, want %q", s, faults, says)
		}
	}
}

func TestRefusedFolders(t *testing.T) {
	got := kind.RefusedFolders(kind.Spec{Kind: kind.Path, Base: "/srv", Allow: list{"**", "!payroll/**"}, Deny: list{"/etc/ssh/*key", "keys", "*.pem", "!keys/public"}})
	if want := (list{"/etc/ssh", "/srv", "/srv/keys", "/srv/payroll"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExceptionWithAFolderSparesOnlyThatPlace(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.Path, Base: "/srv", Deny: list{"*.pem", "!certs/ca.pem"}}, twin{"a base", list{"certs/ca.pem"}, list{"a/certs/ca.pem"}})
}

func TestAHostInHexIsRefused(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.URL}, twin{"no lists", list{"http://a.0xyz"}, list{"http://0x7f000001", "http://127.0x1"}})
}
