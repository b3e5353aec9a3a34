package kind_test

import (
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

var safePaths = kind.Spec{Kind: kind.Path, Base: "/srv/safe", Allow: list{"/srv/safe/**"}, Deny: list{"*.pem", "**/.git/**", "private/"}}

func TestPath(t *testing.T) {
	checkTwins(t, safePaths,
		twin{"dot segments", list{"/srv/safe/a/../b", "/srv//safe/./a", "/srv/safe/v1..2.txt", "/srv/safe/..a", "/srv/safe", "/srv/safe/"}, list{"/srv/safe/../keys", "/srv/safe/a/../../keys", "/srv/safe/.."}},
		twin{"shared prefix", nil, list{"/srv/safer/a", "/srv/safe.bak", "/srv/SAFE/a", "/x/srv/safe/a"}},
		twin{"relative", list{"a.txt", "./a", ".", "../safe/a", "my notes (1).txt", "résumé/報告.txt", "12:30.log"}, list{"..", "../keys", "a/../../keys", "", " "}},
		twin{"home", list{"a~", "./~/a", "/srv/safe/~a"}, list{"~", "~/.ssh/id_rsa", "~root/x", "~/../srv/safe/a", "$HOME/x", "${HOME}/x", `%USERPROFILE%\x`, "$PWD/../x"}},
		twin{"windows", list{`a\b.txt`, `a\..\b`, "$id.tsx"}, list{`..\keys`, `/srv/safe/..\keys`, `\etc\passwd`, `C:\x`, "c:/x", "C:x", `\\host\share`, `a\b/../../keys`, ".. /keys"}},
		twin{"encoded", list{"100%.txt", "a%20b.txt", "a%2eb"}, list{"%2e%2e/keys", "..%2fkeys", "%252e%252e/keys", "..%5Ckeys", "%2fetc/passwd", "．．/keys", "%c0%ae%c0%ae/keys", "a%00.txt", " /etc/passwd"}},
		twin{"control", nil, list{"a\x00.txt", "a\n", "a\tb", "a\u202eb", "a\xff"}},
		twin{"url", nil, list{"file:///etc/passwd", "file:/etc/passwd", "https://evil.example/a"}},
		twin{"deny", list{"a.pem.txt", ".github/x", "privateer/x"}, list{"a.pem", "x/A.PEM", "a.pem.", "a%2Epem", "a.pem/.", ".git", "x/.GIT/config", `x\.git\config`, ".git./config", "Private/x"}},
	)
	checkTwins(t, kind.Spec{Kind: kind.Path}, twin{"no lists", list{"a", "../a", "~/a", `C:\a`}, list{"a\n", ""}})
	checkTwins(t, kind.Spec{Kind: kind.Path, Allow: list{"/srv/safe/", "/etc/*.conf", "~/notes/**", "/app/[id].tsx"}},
		twin{"no base", list{"/srv/safe/a/b", "/etc/a.conf", "/app/[id].tsx"}, list{"srv/safe/a", "a", "/etc/x/a.conf"}},
		twin{"listed home", list{"~/notes/a", "$HOME/notes/a"}, list{"~/notes/../.ssh", "~kim/notes/a", "~/../notes/a", "/notes/a", "./~/notes/a", "x/../~/notes/a"}},
	)
	checkTwins(t, kind.Spec{Kind: kind.Path, Base: "/srv/[a]/", Allow: list{"./docs/**", "*.md"}},
		twin{"relative globs", list{"docs/a", "/srv/[a]/x.md"}, list{"src/x.md", "/srv/a/x.md"}})
	checkTwins(t, kind.Spec{Kind: kind.Path, Base: "/", Allow: list{"srv/**"}}, twin{"root as base", list{"srv/a", "/srv/a"}, list{"a"}})
	checkTwins(t, kind.Spec{Kind: kind.Path, Base: `C:\Work`, Allow: list{`src\**`, `D:\data\**`, `\\nas\share\**`}},
		twin{"windows policy", list{`src\a.go`, "c:/work/src/a", `d:\Data\x`, `\\nas\share\a`}, list{`src\..\a`, `C:\Works\src\a`, `\src\a`, `\\nas\backup\a`, `\\evil\..\nas\share\a`}})
	checkTwins(t, kind.Spec{Kind: kind.Path, Deny: list{".env", "secrets/"}}, twin{"deny by name", list{"a", "../a"}, list{".e\u200cnv", ".env::$DATA", ".env:$x", ".env", "../.ENV", "/a/.env", "~/.env", "a/secrets/b"}})
	checkTwins(t, kind.Spec{Kind: kind.Path, Deny: list{"/etc"}}, twin{"deny by place", list{"/srv/a", "/etcetera"}, list{"/etc", "/srv/../ETC/a", "../etc/a", "~/../../etc/a"}})
}
