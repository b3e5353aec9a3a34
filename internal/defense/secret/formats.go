package secret

import (
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A format is a kind of key, known by how it begins.
type format struct {
	name     string
	prefixes string // separated by spaces
	// body returns the secret that follows a prefix at s[start:end], or an empty span.
	body func(s string, start, end int) (from, to int)
}

func formats() []format {
	return []format{
		{"AWS access key", "AKIA ASIA ABIA ACCA", awsKeyID},
		{"AWS secret key", "aws_secret_access_key AWS_SECRET_ACCESS_KEY SecretAccessKey", assigned(40)},
		{"Azure storage key", "AccountKey SharedAccessKey", assigned(40)},
		{"Google API key", "AIza", token(inToken, 30)},
		{"Google OAuth token", "ya29. GOCSPX-", token(inDotted, 24)},
		{"DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", token(ascii.IsAlnum, 40)},
		{"Vault token", "hvs. hvb.", token(inToken, 24)},
		{"GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", token(ascii.IsAlnum, 20)},
		{"GitHub token", "github_pat_", token(inToken, 22)},
		{"GitLab token", "glpat- gldt- glrt- glptt-", token(inDotted, 20)},
		{"npm token", "npm_", token(ascii.IsAlnum, 36)},
		{"PyPI token", "pypi-AgE", token(inToken, 40)},
		{"Docker token", "dckr_pat_", token(inToken, 20)},
		{"Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", token(inToken, 16)},
		{"Slack webhook", "hooks.slack.com/services/", token(inPath, 24)},
		{"Discord webhook", "discord.com/api/webhooks/", token(inPath, 40)},
		{"SendGrid key", "SG.", token(inDotted, 40)},
		{"Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", token(ascii.IsAlnum, 16)},
		{"Square token", "sq0atp- sq0csp-", token(inToken, 22)},
		{"Shopify token", "shpat_ shpss_ shpca_ shppa_", token(ascii.IsAlnum, 32)},
		{"Anthropic key", "sk-ant-", token(inToken, 20)},
		{"OpenAI key", "sk-", token(inToken, 20)},
		{"Hugging Face token", "hf_", token(ascii.IsAlnum, 30)},
		{"model API key", "gsk_ xai- pplx- r8_", token(ascii.IsAlnum, 32)},
		{"age identity", "AGE-SECRET-KEY-1", token(ascii.IsAlnum, 50)},
		{"private key", "-----BEGIN", privateKey},
		{"JWT", "eyJ", webToken},
		{"password in a URL", "://", urlPassword},
		{"bearer token", "Bearer bearer BEARER", credentials(20)},
		{"basic credentials", "Basic", basicCredentials},
	}
}

// lookAhead is how much of a candidate decides whether it is a key. Reading all of one that then fails would make
// a run of prefixes cost the square of its length.
const lookAhead = 64

// generated returns the end of the random-looking run of at least the given size at s[from], or else from.
func generated(s string, from, size int, in func(byte) bool) int {
	head := s[from:ascii.Skip(s[:min(len(s), from+lookAhead)], from, in)]
	if len(head) < size || !looksRandom(head) {
		return from
	}
	return from + len(strings.TrimRight(s[from:ascii.Skip(s, from, in)], "."))
}

// looksRandom tells a key from words joined by dashes, and from a placeholder such as xxxxxxxx.
func looksRandom(s string) bool {
	const longestWord = 16
	if changes(s) >= 4 {
		return true
	}
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !ascii.IsAlnum(byte(r)) }) {
		if len(word) >= longestWord && !isPlaceholder(word) || changes(word) > 0 && len(word) >= 10 && strings.ContainsAny(word, "0123456789") {
			return true
		}
	}
	return false
}

// token matches a prefix and at least size generated characters after it.
func token(in func(byte) bool, size int) func(string, int, int) (int, int) {
	return func(s string, start, end int) (int, int) {
		if to := generated(s, end, size, in); to > end {
			return start, to
		}
		return 0, 0
	}
}

// assigned matches the base64 value that is given to a name.
func assigned(size int) func(string, int, int) (int, int) {
	return func(s string, _, end int) (int, int) {
		from := ascii.Skip(s, end, func(c byte) bool { return strings.IndexByte(" \t\"'\\:=", c) >= 0 })
		return from, generated(s, from, size, inBase64)
	}
}

// credentials matches what follows the name of an HTTP authentication scheme.
func credentials(size int) func(string, int, int) (int, int) {
	return func(s string, _, end int) (int, int) {
		from := ascii.Skip(s, end, isBlank)
		if from == end {
			return 0, 0
		}
		return from, generated(s, from, size, func(c byte) bool { return inDotted(c) || inBase64(c) || c == '~' })
	}
}

// basicCredentials needs the header's name as well, since "Basic" begins many an ordinary phrase.
func basicCredentials(s string, start, end int) (int, int) {
	const header = "authorization"
	name := strings.TrimRight(s[max(0, start-2*len(header)):start], " \t\"':=")
	if !strings.HasSuffix(strings.ToLower(name), header) {
		return 0, 0
	}
	from := ascii.Skip(s, end, isBlank)
	if to := ascii.Skip(s, from, inBase64); changes(s[from:to]) >= 2 {
		return from, to
	}
	return 0, 0
}

func awsKeyID(s string, start, end int) (int, int) {
	const size = 16
	to := ascii.Skip(s, end, func(c byte) bool { return ascii.IsUpper(c) || ascii.IsDigit(c) })
	if to-end != size || ascii.IsAlnum(ascii.At(s, to)) || isPlaceholder(s[end:to]) {
		return 0, 0
	}
	// ASIA also begins words, and those have no digit.
	if s[start:end] != "AKIA" && !strings.ContainsAny(s[end:to], "0123456789") {
		return 0, 0
	}
	return start, to
}

// privateKey matches the body of a PEM block, or as much of it as there is.
func privateKey(s string, _, end int) (int, int) {
	const dashes, minBody = "-----", 16
	label, _, ok := strings.Cut(s[end:min(len(s), end+64)], dashes)
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return 0, 0
	}
	from := end + len(label) + len(dashes)
	body, rest, _ := strings.Cut(s[from:], dashes)
	if !strings.HasPrefix(rest, "END") {
		body = body[:ascii.Skip(body, 0, func(c byte) bool { return inBase64(c) || c == '\n' || c == '\r' || c == '\\' })]
	}
	for line := range strings.FieldsSeq(body) {
		if len(line) >= minBody {
			return from + len(body) - len(strings.TrimLeft(body, " \t\r\n")), from + len(strings.TrimRight(body, " \t\r\n"))
		}
	}
	return 0, 0
}

// webToken matches a header, a payload and a signature, with dots between them.
func webToken(s string, start, end int) (int, int) {
	const minPart, longestHeader = 8, 256
	if before := ascii.At(s, start-1); before == '-' || before == '_' {
		// It may lie inside a run that has been read already.
		if !strings.Contains(s[end:min(len(s), end+longestHeader)], ".") {
			return 0, 0
		}
	}
	to := start - 1
	for part := range 3 {
		from := to + 1
		if to = ascii.Skip(s, from, inToken); to-from < minPart || part < 2 && ascii.At(s, to) != '.' {
			return 0, 0
		}
	}
	return start, to
}

// urlPassword matches the password in scheme://user:password@host.
func urlPassword(s string, _, end int) (int, int) {
	authority := s[end:ascii.Skip(s, end, func(c byte) bool { return c > ' ' && strings.IndexByte("/?\"'`,", c) < 0 })]
	at := strings.LastIndexByte(authority, '@')
	colon := strings.IndexByte(authority[:max(at, 0)], ':')
	if colon < 0 || isPlaceholder(authority[colon+1:at]) {
		return 0, 0
	}
	switch strings.ToLower(authority[colon+1 : at]) {
	case "password", "pass", "passwd", "pwd", "secret", "token":
		return 0, 0
	}
	return end + colon + 1, end + at
}
