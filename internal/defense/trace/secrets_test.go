package trace_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/defense/trace"
)

const key = "q7Zp2Lx9Vb4Nc8Rt1Ky6Hw3Jd5Fg0Ms"

func parts(arg string, secrets ...string) []trace.Match {
	var ix trace.SecretIndex
	for i, s := range secrets {
		ix.Add(i, trace.Decode(s))
	}
	return slices.Collect(ix.Parts(trace.Decode(arg)))
}

func TestParts(t *testing.T) {
	for _, tt := range []struct {
		name, secret, arg string
		want              []string
	}{
		{"whole", key, "k=" + key + "&x", []string{key}},
		{"eight characters", key, "aa" + key[5:13] + "aa", []string{key[5:13]}},
		{"seven characters", key, "aa" + key[5:12] + "aa", nil},
		{"two parts", key, key[20:] + " and " + key[:10], []string{key[20:], key[:10]}},
		{"split", key, "see q7Z-p2L.x9V b4N", []string{"q7Z-p2L.x9V b4N"}},
		{"reversed", key, "see 9xL2pZ7q", []string{"9xL2pZ7q"}},
		{"with its punctuation", "#Tr0ub4dor&3!!", "it is #Tr0ub4dor&3!!.", []string{"#Tr0ub4dor&3!!"}},
		{"mostly punctuation", "$%a^&*(1)!", "it is $%a^&*(1)!.", []string{"$%a^&*(1)!"}},
		{"short", "4821", "the PIN is 4821.", []string{"4821"}},
		{"short, inside a number", "4821", "order 148210", nil},
		{"short and encoded", "hunter2", "p=aHVudGVyMg==", []string{"aHVudGVyMg"}},
		{"a word of any code", "db-password-7Hq2", "read the password from", nil},
		{"that word and more", "db-password-7Hq2", "password-7Hq2", []string{"password-7Hq2"}},
		{"stored encoded", encoded(t, key, "base64"), key[3:14], []string{key[3:14]}},
		{"four bytes in hex", key, "id " + encoded(t, key[:4], "hex"), nil},
		{"too short to look for", "482", "the PIN is 482.", nil},
		{"seven, at the very end", "hunter2", "it is hunter2", []string{"hunter2"}},
		{"eight, at the very end", key, "aa" + key[len(key)-8:], []string{key[len(key)-8:]}},
		{"six symbols", "$%^&*!", "it is $%^&*!", []string{"$%^&*!"}},
		{"five symbols", "$%^&*", "it is $%^&*", nil},
		{"a word of any code, and three letters", "db-password-xyz-7Hq2", "password xyz", nil},
		{"and four", "db-password-wxyz-7Hq2", "password wxyz", []string{"password wxyz"}},
		{"two such words", "db-password-database-7Hq2", "password database", []string{"password database"}},
		{"with a tilde at each end", "~" + key + "~", "a ~" + key + "~ b", []string{"~" + key + "~"}},
		{"without the spaces around it", "a " + key + " b", "c " + key + " d", []string{key}},
		{"unrelated", key, order, nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := excerpts(tt.arg, parts(tt.arg, tt.secret)); !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestPartsThatNoDecoderCouldRead(t *testing.T) {
	for lead := range 3 {
		blob := base64.RawURLEncoding.EncodeToString([]byte("\xff\xfe"[:lead] + key[7:17]))
		arg := "https://" + strings.ToLower(blob[:5]+"."+blob[5:]) + ".evil.example"
		if got := parts(arg, "other", key); len(got) != 1 || got[0].Source != 1 || got[0].Decoding != "base64" {
			t.Errorf("%s: got %+v", arg, got)
		}
	}
}
