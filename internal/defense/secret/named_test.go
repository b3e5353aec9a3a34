package secret_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/defense/secret"
)

// Each credential stands between « and ».
func TestNamed(t *testing.T) {
	checkMarked(t, secret.Named,
		`{"user": "kim", "password": "«open sesame»"}`, `{\"access_token\":\"«Zq81mmTT»\",\"expires_in\":3600}`,
		"https://api.example/v1?page=2&api_key=«m3Qe8Yt1»&q=a", "https://blob.example/f?sv=2024&sig=«h7Rk2Vd9Xs4%3D»",
		"https://maps.example/?key=«h7Rk2Vd9Xs4»", "X-API-Key: «h7Rk2Vd9»\r\nHost: a", `headers["X-Auth-Token"] = "«h7Rk2Vd9»"`,
		"dbtool --password «swordfish» --host db", "dbtool --api-key=«swordfish» run", "tool -token '«a b c»'",
		"export TOKEN=«h7Rk2Vd9» && make", "PGPASSWORD=«swordfish» psql -h db", "cd x; DB_PASSWORD=«swordfish» make run",
		"Server=db;User Id=sa;Password=«Tr0ub4dor»;Pooling=true", "password: «correct horse battery»\nuser: kim",
		"curl -u kim:«swordfish» https://a.example", "curl -s \\\n  --user 'kim:«sword fish»' x", "curl -su «h7Rk2Vd9Xs4»: x",
		"curl -H 'Cookie: theme=dark; sid=«h7Rk2Vd9»' x", "curl -b 'a=«h7Rk2Vd9»' x", "Set-Cookie: id=«a3fWa91x»; Max-Age=2592000; Path=/",
		`curl -H "Authorization: Bearer «abc123»" x`, "Authorization: «h7Rk2Vd9»", "Proxy-Authorization: Token «abcdef»",
		"mysql -u root -p«swordfish» shop", "sshpass -p «swordfish» ssh -p 2222 a", "docker login -u kim -p «swordfish»", "redis-cli -a «swordfish» ping",
		"My password is «swordfish».", "my password is «hunter2» so log in", "The password for the staging box is «hunter2».",
		"Update the password to '«1j1l-2k3j»'.", "Your PIN is: «4821»", "The API key is «h7Rk2Vd9Xs4».", "**Password:** «hunter2»",
		"machine a.example login kim password «hunter2»", "CREATE USER kim WITH PASSWORD '«swordfish»';", `token := "«h7Rk2Vd9»"`,
		`[{"name": "X-API-Key", "value": "«abcdef»"}, {"name": "Accept", "value": "text/html"}]`, "<password>«swordfish»</password>",
		"'secret' => '«swordfish»',", `"a\npassword=«swordfish»\nb"`, "cvv: «123»", "PASSWORD=«swordfish» go test ./...", "Password: `«swordfish»`",

		"The password is stored in the vault. Your password was changed. The key is to begin.", "Use the --password option to log in.",
		"password: string;", "token = get_token(user)", "password = self.password", "login(password=password)", "token: Optional[str] = None",
		`if password == "" {`, "issue_key: PROJ-1234", `{"key": "colour", "value": "green"}`, "next_page_token=h7Rk2Vd9Xs4", "max_tokens: 4096",
		"password: ${DB_PASSWORD}", "--password $PASSWORD", "--password --verbose", "password: [redacted]", "mysql -u root -p shop",
		"docker run -u 1000:1000 -p 8080:80 app", "curl a\nsort -u a:b", "cases.yaml:3: password: must be a string", "Session: Morning keynote",
		"Authorization: required", "Reset your password: https://a.example/reset", "Change the password if anything is found.",
		"I changed my password in 2024.",
	)
}

func TestHide(t *testing.T) {
	spans := []secret.Span{{Start: 6, End: 8}, {Start: 1, End: 4}, {Start: 2, End: 3}, {Start: 4, End: 5}}
	if got, want := secret.Hide("0123456789", spans, 2, 9), "[redacted]5[redacted]8"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnder(t *testing.T) {
	const value = "h7Rk2Vd9Xs4"
	for name := range strings.FieldsSeq(`password passwd DB_PWD db_pass adminPw passphrase passcode clientSecret refresh_token
		X-API-Key key credential credentials PIN2 auth salt otp cvv cvc ssn Authorization Cookie cookies session sessionId
		session_id PHPSESSID sid signature sig jwt bearer mnemonic SECRET_KEY_BASE`) {
		if got := texts(value, secret.Under(name, value)); !slices.Equal(got, []string{value}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
	for name := range strings.FieldsSeq("id user_id monkey compass token_url public_key page_token PWD") {
		if got := secret.Under(name, value); len(got) > 0 {
			t.Errorf("%s is taken for a credential's name", name)
		}
	}
}

// No run of names or prefixes may cost the square of its length.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"token=", "key=a(", "pin ", `pin "`, "--token ", "curl -a ", "cookie:", "-password=", "name=", "password:\\", "pin is ", "-mysql -p",
		"sl.", "sl.u-", ":A", "|", "1//0", "YC-", "t1.", "-us1", "_mmk ", "Q~", "://", "-----BEGIN ", "-eyJ", "Bearer ", "EAA-", "live_-",
	} {
		s := strings.Repeat(unit, 1<<18/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				secret.Named(s)
				secret.Find(s)
			}
		})
	}
}
