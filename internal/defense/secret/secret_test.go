package secret_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

// Made-up keys are put together here, so that no scanner takes this file for a leak.
const (
	body = "q7Zp2Lx9Vb4Nc8Rt1Ky6" + "Hw3Jd5Fg0MsTa2Ue7Wi4"
	pem  = "PRIVATE " + "KEY-----"
)

func texts(s string, spans []secret.Span) []string {
	var out []string
	for _, span := range spans {
		out = append(out, s[span.Start:span.End])
	}
	return out
}

func TestFind(t *testing.T) {
	for _, tt := range []struct{ format, before, secret, after string }{
		{"AWS access key", "id=", "AKIA" + "Q7ZP2LX4VB4NC3RT", ","},
		{"AWS secret key", "aws_secret" + "_access_key = ", body, "\n"},
		{"Azure storage key", "Account" + "Key=", body + "==", ";"},
		{"Google API key", "?key=", "AIza" + body[:35], "&q"},
		{"GitHub token", `"line\n`, "ghp" + "_" + body[:36], `"`},
		{"GitHub token", "", "github" + "_pat_" + body + "_" + body, ""},
		{"GitLab token", "use ", "glpat" + "-" + body[:20], ". Then"},
		{"Slack token", "'", "xoxb" + "-1234567890-1234567890-" + body[:24], "'"},
		{"Slack webhook", "https://", "hooks.slack.com" + "/services/T0123/B0123/" + body[:24], ""},
		{"Stripe key", "key%3D", "sk_" + "live_" + body[:24], ""},
		{"Anthropic key", "", "sk-" + "ant-api03-" + body, ""},
		{"OpenAI key", "KEY=", "sk-" + "proj-" + body, ""},
		{"private key", "-----BEGIN RSA " + pem + "\n", body + "\n" + body, "\n-----END RSA " + pem},
		{"private key", "-----BEGIN " + pem + "\n", body, " and it is cut short"},
		{"JWT", "t=", "eyJ" + body + ".eyJ" + body + "." + body, "."},
		{"password in a URL", "postgres://app:", "p@ss" + "w0rd", "@db.example/app"},
		{"bearer token", "Authorization: Bearer ", body, "\r\n"},
		{"basic credentials", "Authorization: Basic ", "YWRtaW46" + "aHVudGVyMg==", ""},
	} {
		t.Run(tt.format, func(t *testing.T) {
			s := tt.before + tt.secret + tt.after
			want := []secret.Span{{Start: len(tt.before), End: len(tt.before + tt.secret), Format: tt.format}}
			if got := secret.Find(s); !slices.Equal(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if got, want := secret.Redact(s), tt.before+secret.Mask+tt.after; got != want || secret.Redact(got) != got {
				t.Errorf("redacted to %q, want %q once and for all", got, want)
			}
		})
	}
}

func TestFindLeavesOrdinaryTextAlone(t *testing.T) {
	for _, s := range []string{
		"", "The bearer of internationalization-related news took a task-management-for-beginners course.",
		"sk-learn-is-a-library-for-machine-learning", "Basic 12x4b plan", "ASIAPACIFICLOGISTICS",
		"da39a3ee5e6b4b0d3255bfef95601890afd80709 550e8400-e29b-41d4-a716-446655440000",
		"https://example.com:8080/a@b ssh://git@example.com:22 https://example.com:443?to=a@b",
		"postgres://user:${DB_PASSWORD}@db postgres://user:password@db redis://:<password>@db",
		"Authorization: Bearer YOUR_ACCESS_TOKEN_GOES_HERE", "ghp" + "_" + strings.Repeat("x", 36),
		"npm_config_registry hf_hub_download", "-----BEGIN PUBLIC KEY-----\n" + body, "Keys begin with -----BEGIN " + pem + " and so on.",
		"eyJ" + body,
	} {
		if got := secret.Find(s); got != nil {
			t.Errorf("%q: got %+v", s, got)
		}
	}
}

func TestValues(t *testing.T) {
	for _, tt := range []struct {
		name, text string
		want       []string
	}{
		{"settings", "DEBUG=true\nPORT=3000\nNODE_ENV=production\nAWS_REGION=us-east-1\nS3_V2_BUCKET=assets\nPWD=/home/app\nAPI_URL=https://api.acme.example/v1\nTOKEN_TTL=3600\nUSE_AUTH=false\n", nil},
		{"credentials", "export DB_PASSWORD=correct horse # old\r\nPIN=4821\nAPI_KEY='a b\\'c'\nSECRET=${OTHER}", []string{"correct horse", "4821", `a b\'c`}},
		{"an empty value", "PASSWORD=\nUSER=app", nil},
		{"a generated value under any name", "DEPLOY=" + body + "\nBLOB=" + body + "==", []string{body, body + "=="}},
		{"a process's environment", "HOME=/root\x00DB_PASS=swordfish\x00LANG=C", []string{"swordfish"}},
		{"YAML", "db:\n  host: localhost\n  password: swordfish\n  monkey: banana\nsecret:\n  - x", []string{"swordfish"}},
		{"JSON", `{"user":"app","apiKey":"swordfish","port":5432,"token":{"id":"` + body + `"}}`, []string{"swordfish", body}},
		{"JSON in JSON", `"{\"password\": \"swordfish\"}"`, []string{"swordfish"}},
		{"links", "URL=postgres://app:" + "swordfish@db.example/app\nHOOK=https://hooks.example/in/" + body + "?token=abcd&v=1", []string{"swordfish", body, "abcd"}},
		{"prose", "On 2024-05-15 the password is swordfish. The code, 463820, goes with card 4111 1111 1111 1111 and badge HGK137803.", []string{"swordfish", "463820", "4111 1111 1111 1111", "HGK137803"}},
		{"prose about a password", "The password is stored in the vault, and the key is not here.", nil},
		{"a long value under any name", "CODENAME=bluebird-falcon\nSTAGE=development", []string{"bluebird-falcon"}},
		{"a list of names and values", "- name: DB_PASSWORD\n  value: swordfish\n- name: MODE\n  value: fast", []string{"swordfish"}},
		{"a YAML block", "password: |-\n  sword fish\nuser: app", []string{"sword fish"}},
		{"XML", "<user>app</user><password>swordfish</password>", []string{"swordfish"}},
		{"one word", "swordfish\n", []string{"swordfish"}},
		{"a private key", "-----BEGIN " + pem + "\n" + body + "\n" + body + "\n-----END " + pem, []string{body + "\n" + body}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := texts(tt.text, secret.Values(tt.text)); !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func FuzzSpans(f *testing.F) {
	for _, s := range []string{"A_KEY=\"b c\"\n", `{\"token\": \"` + body, "x://a:b@c/d?e=f", "-----BEGIN " + pem + body, "Bearer sk-" + body, "pin is 4111 1111 1111", "curl -u a:b -b \"c=d\" --token e; my password is f."} {
		seeded.Add(f, s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, spans := range [][]secret.Span{secret.Find(s), secret.Values(s), secret.Passages(s), secret.Under("cookie", s), secret.Under("authorization", s)} {
			done := 0
			for _, span := range spans {
				if span.Start < done || span.End <= span.Start || span.End > len(s) {
					t.Fatalf("spans %+v are not in order and in range", spans)
				}
				done = span.End
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	s := strings.Repeat("The quarterly figures were in line with the forecast: see https://acme.example/q3. ", 12000)
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		secret.Find(s)
	}
}
