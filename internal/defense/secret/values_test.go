package secret_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/defense/secret"
)

// checkMarked wants find to give exactly the parts of each text that stand between « and ».
func checkMarked(t *testing.T, find func(string) []secret.Span, all ...string) {
	t.Helper()
	for _, marked := range all {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		var want []string
		for _, rest := range strings.Split(marked, "«")[1:] {
			part, _, _ := strings.Cut(rest, "»")
			want = append(want, part)
		}
		if got := texts(text, find(text)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", marked, got)
		}
	}
}

func TestWhichNumbersAreConfidential(t *testing.T) {
	checkMarked(t, secret.Values,
		"«4821» or «48213». Not 482, 4800, 4096, 4821x or 4821.5", "years «1969», 1970, 2070 and «2071»",
		"db:5433, PORT=5433, but N=«5433»", "«482137», not 482000, 4821.37 or 48:21:37",
		"on 2024-05-15, 2024/05/15, 15/05/2024 or 15-05-2024", "not dates: «2024-0515-1», «15-05-20245», «15-0512024»",
		"call «482 137 705», not 482 137 70", "pay «GB29 NWBK 6016 1331» NOW, ok", "«48 21 37 70 55», not 4 8 2 1 3 7 7 0 5",
		"«482137 705512», ok",
	)
}

func TestWhichWordsAreConfidential(t *testing.T) {
	checkMarked(t, secret.Values,
		"«abc1de», not ab1de or abcde-1", "«abcd12», not 1234kb", "«12345k», «12kb34»", "«kim@ab», not @handle", "v1.2.3, a1/b22, h1.example",
		"«"+strings.Repeat("ab", 12)+"», not "+strings.Repeat("ab", 11)+"a", "«a1b2.cdef», not a1b.cdef",
		"in /srv/«a1b2c3d4»/abc123/4821 «4821» ok", "at https://a1b2c3d4.example/«a1b2c3d4» «abc123» ok",
		"«abcd»", "abc", "«"+strings.Repeat("a-", 32)+"»", "«abcd==»", "true",
		"«twelve bytes»", "eleven byte", "«a phrase of all thirty-two bytes»", "a phrase of thirty-three bytes xy", "permission denied", "no such thing here",
	)
}

func TestWhereANamedValueEnds(t *testing.T) {
	checkMarked(t, secret.Values,
		"A=«abcdefghijkl»\nB=abcdefghijk\nC=SOME_OTHER_NAME\nD=2024-05-15T10", "A=1\nexport DOOR=«plumtree garden»\nAPP_TITLE=plumtree garden",
		"A=1\nPASS=«abcd»\nPIN=abc", "dbPass=«abcd»\nbypass=abcd", "PASSWORD=«a b c» \nA=1", `PASSWORD=«a b c»\nA=1`, "run PASSWORD=«abcd» now", "(token=«abcd»).",
		"password: \"«abcd»\nuser: kim", "password => «abcd»", "password: >\n  «a b c»\nuser: kim", "the password is «Abcd» today",
		"PASSWORD=<your one>\nTOKEN={token}\nSECRET=%SECRET%\nPASS=$(cat it)\nPIN=$MY_PIN\nKEY=xxxx", "PASSWORD=«<abcd»\nTOKEN=«abcd}»\nSECRET=«%abcd»\nPASS=«$abcd»",
	)
}

func TestAPassageLeavesOutTheNamesOfVariables(t *testing.T) {
	checkMarked(t, secret.Passages,
		"«a note\n»A=«one\n»export B_2=«two\nlower=three\n=four»", "A=\nB=«x»", "«A1B2C3D4E5=»", " \n",
	)
}

func TestAKeyMustHaveItsWholeShape(t *testing.T) {
	const id = "Q7ZP2LX4VB4NC3RT"
	checkMarked(t, secret.Find,
		"AKIA"+id[1:], "AKIA"+id+"A", "AKIA"+id+"a", "«ASIA"+id+"»", "«AKIA"+"QWZPRLXTVBKNCMRT»",
		"«eyJ"+body[:5]+"."+body[:8]+"."+body[8:16]+"»", "eyJ"+body+"."+body[:7]+"."+body, "eyJ"+body+"."+body+" "+body, "x-«eyJ"+body+"."+body+"."+body+"»",
		"-----BEGIN "+pem+"\n«"+body[:16]+"»\n-----END", "-----BEGIN "+pem+"\n"+body[:15]+"\n-----END", "-----BEGIN "+pem+"«"+body+`\n`+body+"\r\n"+body+"» and",
		"Authorization: Basic «aB3cdefg»", "Authorization: Basic abCdefgh", "redis://:«sw0rdfish»@db.example",
	)
}
