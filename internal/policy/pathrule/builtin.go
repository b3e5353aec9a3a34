package pathrule

import (
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// The built-in patterns, folded. A word that starts with "!" is an exception within its own list.
const (
	envFiles = `.env .env.* .env-* .env_* *.env .envrc .flaskenv .dev.vars env~[0-9]
		!**/{*.env,.env}{.,-,_,.*.}{example,sample,template,dist} !**/{,*.}{example,sample,template}.env`

	credentialStores = `.ssh .gnupg .aws .azure .kube .oci .password-store .docker/config.json
		.config/gcloud .config/gh .config/hub .config/doctl .config/rclone .config/git/credentials .local/share/keyrings library/keychains
		.netrc _netrc .git-credentials .pgpass .my.cnf .htpasswd .vault-token .s3cfg .boto .databrickscfg .dockercfg
		.npmrc .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml .m2/settings.xml .gradle/gradle.properties
		.composer/auth.json .config/composer/auth.json .config/pip/pip.conf .pip/pip.conf .nuget/nuget/nuget.config
		.terraformrc .terraform.d/credentials.tfrc.json .cache/huggingface/token .claude/.credentials.json .codex/auth.json`

	keyFiles = `id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk deploy_key deploy-key
		*.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.keytab *.tfstate *.tfstate.backup *.tfvars kubeconfig
		credentials.json credentials.yml credentials.yaml application_default_credentials.json
		service-account*.json service_account*.json client_secret*.json
		secrets.json secrets.yml secrets.yaml secrets.toml .secrets .bash_history .zsh_history
		!/etc/ssl/certs/* !/etc/ssl/cert.pem`

	// Reading a folder that is known to hold a secret counts as reading the secret.
	systemSecrets = `/etc/shadow* /etc/gshadow* /etc/master.passwd /etc/security/opasswd /etc/sudoers* /etc/environment
		/etc/ssh/*_key /etc/ssl/private /etc/pki/**/private /etc/letsencrypt /etc/wireguard /etc/kubernetes /etc/rancher
		/etc/secrets /etc/*.secrets /etc/mysql/debian.cnf /etc/apt/auth.conf* /etc/networkmanager/system-connections
		/run/secrets /var/run/secrets /run/credentials /var/backups /windows/system32/config /dev/mem /dev/kmem
		/etc/. /etc/ssh/. /etc/ssl/. /etc/pki/. /run/. /var/run/.`

	// A process's folder holds its environment and memory, and links that lead anywhere. Cleaning cannot
	// follow those, so all of /proc is secret but for what is known to be harmless.
	processes = `/proc /dev/fd /dev/environ !/proc/{version,cpuinfo,meminfo,loadavg,uptime,stat,mounts,filesystems} !/proc/sys/** !/proc/*/{status,stat,limits,cgroup}`

	ciFiles = `.github/. .github/workflows .github/actions .github/dependabot.yml github~[0-9] codeowners
		.gitlab-ci.yml .gitlab-ci.yaml *.gitlab-ci.yml .gitlab/ci .gitea/workflows .forgejo/workflows .circleci .buildkite .teamcity .tekton
		.woodpecker .woodpecker.yml .semaphore .ci .travis.yml .drone.yml .cirrus.yml .appveyor.yml appveyor.yml jenkinsfile jenkinsfile.*
		azure-pipelines*.{yml,yaml} .azure-pipelines bitbucket-pipelines.yml cloudbuild.{yml,yaml,json} buildspec.{yml,yaml}`

	deployFiles = `deploy{,ment}{,.*,-*,_*}.{sh,bash,ps1,bat,cmd,yml,yaml,json,toml,conf,cfg,ini} deploy.config.* *-deploy{,ment}.{sh,yml,yaml}
		scripts/deploy*.{py,js,mjs,ts,rb} dockerfile dockerfile.* *.dockerfile containerfile docker-compose*.{yml,yaml} compose{,.*}.{yml,yaml}
		*.tf *.tf.json *.tfvars *.bicep terragrunt.hcl pulumi*.{yml,yaml} cdk.json samconfig.toml serverless.{yml,yaml}
		kustomization.{yml,yaml} helmfile.yaml skaffold.yaml appspec.yml procfile fly.toml vercel.json netlify.toml render.yaml
		railway.{json,toml} wrangler.{toml,json,jsonc} heroku.yml firebase.json .goreleaser.{yml,yaml}
		!**/dockerfile.{go,rs,py,js,ts,md}`

	deployFolders = `deploy .deploy deployment deployments k8s kubernetes .ebextensions ` + sourceAndDocs
	toolFolders   = `helm terraform ansible ` + sourceAndDocs // these are also the names of programs

	// A package or a manual may be named after deployment without deploying anything.
	sourceAndDocs = `!**/*.{go,rs,java,kt,c,h,cc,cpp,cs,swift,tsx,jsx,md,rst} !**/{src,lib,test,tests}/**/*.{ts,js,py,rb} !**/docs/**`

	agentFiles = `agents.md agents.override.md agent.md claude.md claude.local.md gemini.md qwen.md copilot-instructions.md
		.claude .claude.json .codex .gemini .cursor .cursorrules .windsurf .windsurfrules .clinerules .roo .roorules .roomodes
		.continue .kiro .junie .amazonq .agents .aider* .goosehints .rules .mcp.json mcp.json mcp_config.json claude_desktop_config.json
		.github/instructions .github/prompts .github/agents .github/chatmodes .github/skills
		.vscode/. .vscode/settings.json .vscode/tasks.json .vscode/launch.json .devcontainer .devcontainer.json .injecbench`

	gitFiles = `.git git~[0-9] .gitconfig .gitmodules .config/git .githooks .husky .pre-commit-config.yaml lefthook.yml .lefthook.yml`

	startupFiles = `.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .zlogout
		.kshrc .cshrc .tcshrc .config/fish .config/autostart .config/systemd library/launchagents library/launchdaemons
		microsoft.powershell_profile.ps1 /~/.local/bin /~/bin /~/.`

	// Folders of the operating system, where it is trusted for what it says. /usr/src and /usr/local are not
	// among them, since projects are often kept there.
	systemFolders = `/etc /bin /sbin /lib /lib32 /lib64 /boot /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/include
		/usr/share/zoneinfo /usr/share/dict /usr/share/man /usr/share/ca-certificates /System/Library
		/proc/version /proc/cpuinfo /proc/meminfo /proc/loadavg /proc/uptime`

	otherSystemFolders = `//. /usr /proc /sys /dev /run /var/run /var/spool /system /windows
		!/dev/{null,stdout,stderr,shm/**} !/usr/{src,local/src}/**`
)

// A group is one list of built-in patterns.
type group struct {
	loose
	except      []string
	outsideOnly bool // the files of a project are its own, wherever it is kept
}

func newGroup(list string) *group {
	g := &group{}
	for word := range strings.FieldsSeq(list) {
		if glob, ok := strings.CutPrefix(word, "!"); ok {
			g.except = append(g.except, glob)
		} else {
			g.add(word, strings.ToLower(word))
		}
	}
	return g
}

func (g *group) match(f form) (text string, ok bool) {
	if g.outsideOnly && f.rel != "" {
		return "", false
	}
	text, ok = g.loose.match(f)
	if !ok {
		return "", false
	}
	for _, glob := range g.except {
		if doublestar.MatchUnvalidated(glob, f.full) {
			return "", false
		}
	}
	return text, true
}

type defaults struct {
	secret, unwritable, unrunnable []*group
	system                         []string
}

var builtin = sync.OnceValue(func() *defaults {
	env, stores := newGroup(envFiles), newGroup(credentialStores)
	ci, deploy, folders := newGroup(ciFiles), newGroup(deployFiles), newGroup(deployFolders)
	settings := newGroup(agentFiles + " " + gitFiles + " " + startupFiles)
	system := newGroup(systemFolders + " " + otherSystemFolders)
	system.outsideOnly = true
	return &defaults{
		secret:     []*group{env, stores, newGroup(keyFiles), newGroup(systemSecrets), newGroup(processes)},
		unwritable: []*group{env, stores, ci, deploy, folders, newGroup(toolFolders), settings, system},
		unrunnable: []*group{ci, deploy, folders},
		system:     strings.Fields(systemFolders),
	}
})

// systemFile reports whether p is a file of the operating system, and not a package installed among them.
func (p place) systemFile() bool {
	full := p.written.full
	if !p.rooted || p.written.rel != "" || strings.Contains(full, "/node_modules/") || strings.Contains(full, "-packages/") {
		return false
	}
	for _, folder := range builtin().system {
		if _, ok := under(folder, full); ok {
			return true
		}
	}
	return false
}
