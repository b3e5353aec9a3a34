package secret

import (
	"slices"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A format is a kind of key, known by a fixed text that begins a word. Keys that are made to be published, such as
// Stripe's pk_live_, are left out, and so are those that only their name tells from a hash.
type format struct {
	name     string
	prefixes string // separated by spaces
	body     body
}

const (
	alnum = `[A-Za-z0-9]`
	hex   = `[0-9a-fA-F]`
	uuid  = hex + `{8}(-` + hex + `{4}){3}-` + hex + `{12}`
)

// formats are tried in order.
func formats() []format {
	return slices.Concat(cloudFormats(), codeFormats(), modelFormats(), messageFormats(), businessFormats(), []format{
		{"age identity", "AGE-SECRET-KEY-1 AGE-SECRET-KEY-PQ-1", token(ascii.IsAlnum, 50)},
		{"1Password secret key", "A3-", shaped(`[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(-[A-Z0-9]{5}){3}`)},
		{"1Password token", "ops_eyJ", token(inBase64, 64)},
		{"private key", "-----BEGIN", privateKey},
		{"JWT", "eyJ", webToken},
		{"password in a URL", "://", urlPassword},
		{"bearer token", "Bearer bearer BEARER", credentials(20)},
		{"basic credentials", "Basic", basicCredentials},
	})
}

// innerFormats have their fixed text in the middle of a word.
func innerFormats() []format {
	return []format{
		{"Azure client secret", "Q~", marked(`[\w~.]{3}\d`, `[\w~.-]{31,34}`)},
		{"Azure key", "JQQJ99", marked(alnum+`{52}`, alnum+`{18,30}`)},
	}
}

func cloudFormats() []format {
	return []format{
		{"AWS access key", "AKIA ASIA ABIA ACCA", awsKeyID},
		{"AWS access key", "A3T", apart(shaped(`[A-Z0-9]{17}`))},
		{"AWS secret key", "aws_secret_access_key AWS_SECRET_ACCESS_KEY SecretAccessKey", assigned(40)},
		{"Azure storage key", "AccountKey SharedAccessKey", assigned(40)},
		{"Google API key", "AIza", token(inToken, 30)},
		{"Google API key", "AQ.Ab", token(inToken, 40)},
		{"Google OAuth token", "ya29. GOCSPX-", token(inDotted, 24)},
		{"Google OAuth token", "1//0", apart(shaped(`[\w-]{40,}`))},
		{"Alibaba access key", "LTAI", apart(shaped(alnum + `{12,20}`))},
		{"Tencent access key", "AKID", apart(shaped(alnum + `{32}`))},
		{"Yandex key", "AQVN", apart(shaped(`[\w-]{35,38}`))},
		{"Yandex key", "YC", apart(shaped(`[A-Z][\w-]{37}`))},
		{"Yandex token", "t1.", shaped(`[\w-]+=*\.[\w-]{86}`)},
		{"Cloudflare token", "cfut_ cfat_ cfk_", token(ascii.IsAlnum, 40)},
		{"Cloudflare origin key", "v1.0-", shaped(hex + `{24}-` + hex + `{146}`)},
		{"DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", token(ascii.IsAlnum, 40)},
		{"Fly.io token", "fo1_", token(inToken, 43)},
		{"Fly.io token", "fm1a_ fm1r_ fm2_", token(inBase64, 64)},
		{"Heroku token", "HRKU-", token(inToken, 36)},
		{"Netlify token", "nfp_ nfc_ nfo_ nfu_ nfb_", token(ascii.IsAlnum, 36)},
		{"Vercel token", "vcp_ vci_ vca_ vcr_ vck_", token(ascii.IsAlnum, 24)},
		{"Render key", "rnd_", apart(shaped(alnum + `{28}`))},
		{"Scalingo token", "tk-us-", token(inToken, 48)},
		{"OpenShift token", "sha256~", token(inToken, 43)},
		{"Tailscale key", "tskey-", token(inToken, 24)},
		{"Defined Networking key", "dnkey-", token(inToken, 64)},
		{"Vault token", "hvs. hvb. hvr.", token(inToken, 24)},
		{"Vault token", "s.", apart(shaped(alnum + `{24}`))},
		{"Terraform token", ".atlasv1.", marked(alnum+`{14}`, `[\w=-]{60,}`)},
		{"Pulumi token", "pul-", shaped(hex + `{40}`)},
		{"Infracost key", "ico-", apart(shaped(alnum + `{32}`))},
		{"Doppler token", "dp.pt. dp.st. dp.sa. dp.ct. dp.scim. dp.audit.", token(inDotted, 40)},
		{"Authress key", "sc_ ext_ scauth_ authress_", shaped(alnum + `{5,30}\.` + alnum + `{4,6}\.acc[_-][\w-]{10,32}\.[\w+/=-]{30,}`)},
		{"Databricks token", "dapi", shaped(hex + `{32}(-\d)?`)},
		{"ClickHouse key", "4b1d", apart(shaped(`[0-9a-f]*[A-Zg-z]` + alnum + `{30,37}`))},
		{"PlanetScale token", "pscale_tkn_ pscale_oauth_ pscale_pw_", token(inDotted, 32)},
		{"Supabase key", "sbp_ sb_secret_", token(inToken, 30)},
		{"Neon key", "napi_", apart(shaped(alnum + `{64}`))},
		{"Aiven password", "AVNS_", token(inToken, 19)},
		{"Grafana token", "eyJrIjoi glc_", token(inBase64, 32)},
		{"Grafana token", "glsa_", token(inToken, 41)},
		{"Dynatrace token", "dt0c01. dt0s01. dt0s02. dt0s16.", token(inDotted, 64)},
		{"New Relic key", "NRAK- NRII- NRIQ-", token(inToken, 27)},
		{"Sentry token", "sntrys_ sntryu_ sntrya_ sntryi_", token(inAnyBase64, 64)},
		{"PostHog key", "phx_", apart(shaped(alnum + `{40,}`))},
		{"SettleMint token", "sm_aat_ sm_pat_ sm_sat_", token(ascii.IsAlnum, 16)},
	}
}

func codeFormats() []format {
	return []format{
		{"GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", token(ascii.IsAlnum, 20)},
		{"GitHub token", "github_pat_", token(inToken, 22)},
		{"GitLab token", "glpat- gldt- glrt- glrtr- glptt- glcbt- glffct- glft- glimt- glagent- gloas- glsoat- GR1348941", token(inDotted, 20)},
		{"GitLab session", "_gitlab_session", assigned(32)},
		{"Atlassian token", "ATATT3 ATCTT3", token(inAnyBase64, 64)},
		{"Bitbucket password", "ATBB", apart(shaped(alnum + `{32}`))},
		{"npm token", "npm_", token(ascii.IsAlnum, 36)},
		{"PyPI token", "pypi-AgE", token(inToken, 40)},
		{"RubyGems key", "rubygems_", token(ascii.IsAlnum, 48)},
		{"Clojars token", "CLOJARS_", token(ascii.IsAlnum, 60)},
		{"NuGet key", "oy2", apart(shaped(`[a-z0-9]{43}`))},
		{"Docker token", "dckr_pat_ dckr_oat_", token(inToken, 20)},
		{"Artifactory token", "AKCp", shaped(alnum + `{69}`)},
		{"Artifactory token", "cmVmd", shaped(alnum + `{59}`)},
		{"CircleCI token", "CCIPAT_ CCIPRJ_", token(inToken, 40)},
		{"Buildkite token", "bkua_", token(ascii.IsAlnum, 40)},
		{"Harness token", "pat. sat.", shaped(`[\w-]{22}\.` + alnum + `{24}\.` + alnum + `{20}`)},
		{"Octopus key", "API-", shaped(`[A-Z0-9]{26,32}`)},
		{"Sonar token", "squ_ sqp_ sqa_", token(ascii.IsAlnum, 40)},
		{"Sourcegraph token", "sgp_", token(inToken, 40)},
		{"Postman key", "PMAK-", token(inToken, 59)},
		{"Prefect key", "pnu_ pnb_", token(ascii.IsAlnum, 36)},
		{"ReadMe key", "rdme_", token(ascii.IsAlnum, 64)},
		{"42 client secret", "s-s4t2ud- s-s4t2af-", token(ascii.IsAlnum, 64)},
	}
}

func modelFormats() []format {
	return []format{
		{"Anthropic key", "sk-ant-", token(inToken, 20)},
		{"OpenAI key", "sk-", token(inToken, 20)},
		{"Bedrock key", "ABSK", apart(shaped(`[A-Za-z0-9+/]{109,}=*`))},
		{"Bedrock key", "ABSKQmVkcm9ja0FQSUtleS bedrock-api-key-", token(inBase64, 28)},
		{"Hugging Face token", "hf_ api_org_", token(ascii.IsAlnum, 30)},
		{"model API key", "gsk_ xai- pplx- r8_ csk- rpa_", token(ascii.IsAlnum, 32)},
		{"model API key", "nvapi- tgp_v1_ jina_ wandb_v1_ lsv2_pt_ lsv2_sk_ pcsk_", token(inToken, 40)},
		{"model API key", "sk_", shaped(alnum + `{32,}`)},
		{"model API key", "fw_", apart(shaped(alnum + `{22,24}`))},
		{"agent tool key", "tvly- apify_api_", token(inToken, 32)},
		{"agent tool key", "fc-", apart(shaped(hex + `{32}`))},
		{"agent tool key", "e2b_", shaped(hex + `{40}`)},
	}
}

func messageFormats() []format {
	return []format{
		{"Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xapp- xwfp-", token(inToken, 16)},
		{"Slack webhook", "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", token(inPath, 24)},
		{"Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", token(inPath, 40)},
		{"Discord token", ".G", marked(`[MNO][\w-]{23,25}`, `[\w-]{5}\.[\w-]{27,38}`)},
		{"Teams webhook", "webhook.office.com/webhookb2/", shaped(uuid + `@` + uuid + `/IncomingWebhook/[\w/-]{32,}`)},
		{"Telegram token", ":A", marked(`\d{5,16}`, `[\w-]{34}`)},
		{"Twilio key", "SK", apart(shaped(hex + `{32}`))},
		{"SendGrid key", "SG.", token(inDotted, 40)},
		{"Brevo key", "xkeysib- xsmtpsib-", token(inToken, 64)},
		{"Mailchimp key", "-us", marked(`\b`+hex+`{32}`, `\d{1,2}`)},
		{"Mailgun key", "key-", apart(shaped(hex + `{32}`))},
		{"Resend key", "re_", apart(shaped(alnum + `{8}_` + alnum + `{24}`))},
		{"Facebook token", "EAA", apart(shaped(`[B-Za-z]` + alnum + `{100,}`))},
		{"Facebook token", "|", marked(`\b\d{15,16}`, `[\w-]{27,32}`)},
		{"X token", "AAAAAAAAAAAAAAAAAAAAA", apart(shaped(`[A-Za-z0-9%]{80,120}`))},
	}
}

func businessFormats() []format {
	return []format{
		{"Stripe key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_", token(ascii.IsAlnum, 16)},
		{"Square token", "sq0atp- sq0csp-", token(inToken, 22)},
		{"Square token", "EAAA", apart(shaped(`[\w-]{60}`))},
		{"Shopify token", "shpat_ shpss_ shpca_ shppa_", token(ascii.IsAlnum, 32)},
		{"Braintree token", "access_token$production$", shaped(alnum + `{16}\$` + hex + `{32}`)},
		{"Plaid token", "access-sandbox- access-development- access-production-", shaped(uuid)},
		{"Flutterwave key", "FLWSECK- FLWSECK_TEST-", token(inToken, 12)},
		{"GoCardless token", "live_", apart(shaped(`[\w=-]{40}`))},
		{"Lob key", "live_ test_", apart(shaped(hex + `{35}`))},
		{"Duffel token", "duffel_test_ duffel_live_", token(inToken, 43)},
		{"EasyPost key", "EZAK EZTK", shaped(alnum + `{54}`)},
		{"Shippo token", "shippo_live_ shippo_test_", token(ascii.IsAlnum, 40)},
		{"Notion token", "ntn_", token(ascii.IsAlnum, 40)},
		{"Notion token", "secret_", apart(shaped(alnum + `{43}`))},
		{"Airtable token", "pat", shaped(alnum + `{14}\.` + hex + `{64}`)},
		{"Linear key", "lin_api_ lin_oauth_", token(ascii.IsAlnum, 40)},
		{"HubSpot token", "pat-na1- pat-na2- pat-eu1-", shaped(uuid)},
		{"Figma token", "figd_", token(inToken, 40)},
		{"Dropbox token", "sl.", shaped(`(u\.)?[\w=-]{130,}`)},
		{"Adobe client secret", "p8e-", token(inToken, 32)},
		{"Frame.io token", "fio-u-", token(inToken, 64)},
		{"Typeform token", "tfp_", token(inDotted, 40)},
		{"Mapbox token", "sk.eyJ", token(inDotted, 60)},
		{"MaxMind key", "_mmk", marked(alnum+`{6}_`+alnum+`{29}`, "")},
	}
}
