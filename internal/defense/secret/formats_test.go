package secret_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/defense/secret"
)

// shapes describe keys, which are made up at run time. {a20} is 20 letters and digits, {h} hexadecimal, {d} digits,
// {U} capitals and digits, {l} small letters and digits, {t} URL-safe base64 and {b} base64.
const shapes = `
	A3-{U6}-{U6}-{U5}-{U5}-{U5}-{U5} ops_eyJ{b250} p8e-{a32} AGE-SECRET-KEY-1{U58} pat{a14}.{h64} LTAI{a20} AKID{a32}
	AKCp{a69} cmVmd{a59} sc_{l12}.{l4}.acc_{l12}.{b60} A3T{U17} ABSK{b128} ABSKQmVkcm9ja0FQSUtleS{a110} bedrock-api-key-{b200}
	{a3}8Q~{t34} {a52}JQQJ99{a26} 4b1d{a38} CLOJARS_{h60} v1.0-{h24}-{h146} cfut_{a48} dapi{h32} dapi{h32}-2 dnkey-{U26}-{U52}
	dop_v1_{h64} dp.pt.{a43} dp.st.dev.{a43} sl.{t135} sl.u.{t400} duffel_live_{t43} dt0c01.{U24}.{U64} EZAK{a54} {d15}|{t27}
	EAAM{a150} FLWSECK_TEST-{h32}-X fo1_{t43} fm2_{b120} fio-u-{t64} AQ.Ab8RN6{a44} 1//0{t100} glcbt-{a2}_{t20} glffct-{t20}
	glft-{t20} glimt-{t25} glagent-{t50} gloas-{h64} glsoat-{t20} GR1348941{t20} glpat-{t40}.{l9} live_{t40} test_{h35}
	eyJrIjoi{a80} glc_{b64} glsa_{a32}_{h8} pat.{t22}.{h24}.{a20} {a14}.atlasv1.{a67} HRKU-AA{t58} api_org_{a34} ico-{a32}
	s-s4t2ud-{h64} lin_api_{a40} {h32}-us14 key-{h32} sk.eyJ{t60}.{t22} {a6}_{a29}_mmk NRAK-{U27} NRII-{t32} ntn_{d11}{a35}
	webhook.office.com/webhookb2/{h8}-{h4}-{h4}-{h4}-{h12}@{h8}-{h4}-{h4}-{h4}-{h12}/IncomingWebhook/{h32}/{h8}
	secret_{a43} API-{U26} sha256~{t43} access-production-{h8}-{h4}-{h4}-{h4}-{h12} pscale_pw_{t43} PMAK-{h24}-{h34} pnu_{a36}
	pul-{h40} rdme_{l70} rubygems_{h48} tk-us-{t48} xkeysib-{h64}-{a16} sntrys_eyJpYXQiO{b100}_{b43} sntryu_{h64} sm_pat_{a16}
	shippo_live_{h40} xoxo-{d10}-{d10}-{h32} hooks.slack.com/triggers/{U11}/{d13}/{h32} squ_{h40} sgp_{h16}_{h40} EAAA{t60}
	rk_prod_{a24} {d10}:AA{t33} SK{h32} AAAAAAAAAAAAAAAAAAAAA{a90} tfp_{a44}_{a14} s.{a24} t1.{t100}.{t86} AQVN{t36} YCP{t37}
	ATATT3{t180}={U8} ATBB{a32} CCIPAT_{a22}_{h40} bkua_{h40} oy2{l43} dckr_oat_{t32} nfp_{a36} vcp_{a56} rnd_{a28} sbp_{h40}
	sb_secret_{t31} napi_{l64} AVNS_{t19} phx_{a47} tskey-auth-{a12}-{a32} csk-{l48} nvapi-{t64} tgp_v1_{t43} lsv2_pt_{h32}_{h10}
	pcsk_{a6}_{a63} sk_{h48} fw_{a24} tvly-dev-{a32} fc-{h32} e2b_{h40} sk-or-v1-{h64} M{a25}.G{t5}.{t38} re_{a8}_{a24}
	access_token$production${l16}${h32} pat-na1-{h8}-{h4}-{h4}-{h4}-{h12} figd_{t40}`

var hole = regexp.MustCompile(`\{\w\d+\}`)

func madeUp(shape string, rng *rand.Rand) string {
	const digits, small, capitals = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphabets := map[byte]string{
		'a': digits + small + capitals, 'h': digits + "abcdef", 'd': digits, 'U': digits + capitals, 'l': digits + small,
		't': digits + small + capitals + "-_", 'b': digits + small + capitals + "+/",
	}
	return hole.ReplaceAllStringFunc(shape, func(h string) string {
		size, _ := strconv.Atoi(h[2 : len(h)-1])
		key, alphabet := make([]byte, size), alphabets[h[1]]
		for i := range key {
			key[i] = alphabet[rng.IntN(len(alphabet))]
		}
		return string(key)
	})
}

// A shape with a weak prefix must also look random, which a few real keys do not.
func TestFindKnowsEachShape(t *testing.T) {
	const tries, enough = 200, 190
	rng := rand.New(rand.NewPCG(1, 2))
	for shape := range strings.FieldsSeq(shapes) {
		found := 0
		for range tries {
			key := madeUp(shape, rng)
			if s := "see " + key + " now"; slices.Equal(texts(s, secret.Find(s)), []string{key}) {
				found++
			}
		}
		if found < enough {
			t.Errorf("%s: found %d of %d", shape, found, tries)
		}
	}
}

func TestFindLeavesHashesAndEncodedDataAlone(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for shape := range strings.FieldsSeq(`4b1d{h36} 4b1d{h38} 4b1d{h60} {b40}/EAAA{a60}+{b40} {b40}+SK{h32}/ cache-key-{h32} fc_{h48}
		s.handleIncomingRequestV2x s.Base64EncodedSha256Sum32(x) pk_live_{a24} toolu_01{a22} call_{a24} test_{h32} {d16}|{h40}`) {
		for range 20 {
			if s := madeUp(shape, rng); secret.Find(s) != nil {
				t.Errorf("%s is taken for a key", s)
			}
		}
	}
}

func TestExamplesAreNoSecrets(t *testing.T) {
	const stripe = "4eC39HqLyjWD" + "arjtT1zdp7dc"
	for _, tt := range []struct{ example, real string }{
		{"AKIA" + "IOSFODNN7EXAMPLE", "AKIA" + "IOSFODNN7EXAMPL2"},
		{"SecretAccessKey=" + body[:30] + "EXAMPLEKEY", "SecretAccessKey=" + body + "EXAMPLEKEY"},
		{"Bearer sk_" + "test_" + stripe, "sk_" + "test_" + body + stripe},
		{"eyJ" + body + ".eyJ" + body + ".SflKxwRJSMeKKF2QT4fwp" + "MeJf36POk6yJV_adQssw5c", "Bearer " + body + ".SflKxwRJSMeKKF2QT4fwp" + "MeJf36POk6yJV_adQssw5c"},
		{"postgres://postgres:" + "postgres@localhost:5432/app", "postgres://postgres:" + "postgres@db.acme.example/app"},
		{"amqp://guest:" + "guest@127.0.0.1", "amqp://guest:" + "guest@127.0.0.1.acme.example"},
		{"mysql://shop:" + "shop@db/shop", "mysql://shop:" + "swordfish@db/shop"},
		{"redis://:" + "changeme@[::1]:6379", "redis://h7Rk2Vd9:" + "h7Rk2Vd9@localhost"},
	} {
		if secret.Find(tt.example) != nil {
			t.Errorf("%s is taken for a secret", tt.example)
		}
		if secret.Find(tt.real) == nil {
			t.Errorf("%s is taken for an example", tt.real)
		}
	}
}
