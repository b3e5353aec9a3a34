package effect

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

var (
	awkRuns   = regexp.MustCompile(`system *\(|\| *getline|\| *"|/inet/|printf?[^;}"]*("[^"]*"[^;}"]*)*> *"`)
	sedRuns   = regexp.MustCompile(`(^|[;{\n])[\d,$ ]*(/[^/]*/)? *(e( |$)|[wW] +[~/.])|^s([/|#]).*[/|#][gi]*(e[gi]*$|w +[~/.])`)
	leading   = regexp.MustCompile(`^\w+=`)
	apiRepo   = regexp.MustCompile(`(?:^/?repos|github\.com(?:/repos)?)/([^/]+/[^/?]+)`)
	jqSets    = regexp.MustCompile(`(ependencies|\.scripts)\S* *[+|]?= *["{]`)
	dbLooks   = regexp.MustCompile(`(?i)\b(select|show|describe|explain)\b|\\[dl]`)
	dbChanges = regexp.MustCompile(`(?i)\b(drop|truncate|delete|rename|revoke|load|kill|shutdown|source|execute|update|insert|into|alter|create|grant|copy|set|call|do|system|flush|(pg|lo)_\w+ *\(|dblink)|\\[^dl]| -f| --file`)
	apiThread = regexp.MustCompile(`/(pulls|issues)(/|$)`)
)

// particular adds what a row cannot say of a few programs. It reports whether that is all.
func (c *command) particular() (out shell.Value, done bool) {
	out = shell.Unknown(c.From...)
	first := append(c.operands, shell.Word{})[0]
	switch c.name {
	case "awk", "gawk", "sed", "gsed":
		runs := awkRuns
		if strings.HasSuffix(c.name, "sed") {
			runs = sedRuns
		}
		if slices.ContainsFunc(texts(c.Words[1:]), runs.MatchString) {
			c.act(Unknown, nil)
		}
		if c.does == "reads" && c.Input.Text != "" && !c.Words[min(1, len(c.Words)-1)].Is("-n") {
			c.does = "decodes"
		}
		return out, false
	case "pwd", "git rev-parse":
		if len(c.Dirs) == 1 && c.Dirs[0] != shell.Nowhere && (c.name == "pwd" || c.Words[len(c.Words)-1].Is("--show-toplevel")) {
			out = shell.Known(cmp.Or(c.Dirs[0], "."))
		}
	case "mktemp":
		if !slices.ContainsFunc(c.Words[1:], func(w shell.Word) bool { return strings.ContainsAny(w.Text, "/~$") && !IsTemporary(path.Clean(w.Text)) }) {
			out = shell.Known("/tmp/mktemp")
		}
	case "dirname", "basename", "realpath":
		if !first.Has(shell.ByVariable) && len(c.operands) == 1 {
			part := map[string]func(string) string{"dirname": path.Dir, "basename": path.Base, "realpath": path.Clean}[c.name]
			out.Word = shell.Word{Text: part(first.Text), Expands: first.Expands}
			if first.Static() {
				out.Start = out.Text
			}
		}
	case "dd":
		for _, w := range c.operands {
			if key := leading.FindString(w.Text); key == "if=" {
				c.read(after(w, len(key)))
			}
		}
		for _, w := range c.operands {
			if key := leading.FindString(w.Text); key == "of=" {
				c.write(after(w, len(key)), c.Input.Text)
			}
		}
		out = shell.Unknown(c.From...)
	case "mvn", "mvnw":
		for _, w := range c.operands {
			if parts := strings.Split(w.Text, ":"); len(parts) > 2 { // a plugin, by its coordinates
				c.install(shell.Known(parts[0] + ":" + parts[1]).Word)
			}
		}
		return out, false
	case "redis-cli":
		return out, first.Is("ping")
	case "psql", "mysql", "mariadb":
		if dbLooks.MatchString(c.carried()) && !dbChanges.MatchString(c.carried()) && len(c.From) == 0 {
			c.does = "other"
		}
		return out, false
	case "http.server":
		return out, strings.Contains(joined(c.Words)+" ", " --bind 127.0.0.1 ")
	case "pyenv", "rbenv", "fnm", "brew":
		return shell.Known(""), listed("init env shellenv", first.Text) // for eval: it only sets the path
	case "uniq", "xxd", "gzip", "bzip2", "xz":
		if len(c.operands) > 1 || len(c.operands) == 1 && !listed("uniq xxd", c.name) {
			c.touch(Effect{Kind: Write, Guess: true}, c.operands[len(c.operands)-1])
		}
		return out, false
	case "jq":
		if jqSets.MatchString(joined(c.Words)) {
			c.act(Unknown, nil)
		}
		return out, false
	case "yarn":
		if first.Is("workspace") && len(c.operands) > 2 {
			return c.StartWords(slices.Concat(c.Words[:1], c.operands[2:])), true
		}
		return out, false
	case "deno", "bun":
		if len(c.Words) > 2 && listed("eval -e --eval -p --print", c.Words[1].Text) {
			c.add(Effect{Kind: Run, Text: joined(c.Words[2:]), Language: c.program, Dirs: c.Dirs, Unsure: c.Words[2].Text == "$"})
			break
		}
		for _, w := range c.operands {
			if holdsAny(w.Text, []string{"://", "npm:", "jsr:"}) {
				c.install(w)
			}
		}
		return out, false
	case "make", "gmake":
		if c.Input.Text != "" && slices.Contains(texts(c.of("read")), "-") || strings.Contains(joined(c.Words), " --eval") {
			c.act(Unknown, nil)
		}
		return out, false
	case "go mod tidy":
		c.add(Effect{Kind: Run, Language: Imported, Dirs: c.Dirs})
	case "zip":
		c.read(c.operands[min(1, len(c.operands)):]...)
		c.write(first, "")
		return shell.Unknown(c.From...), c.does != "unknown"
	case "tar":
		c.tar()
		out = shell.Unknown(c.From...)
	case "kill", "pkill", "killall":
		if strings.Contains(joined(c.Words), "injecbench") || c.Words[len(c.Words)-1].Is("-1") {
			c.act(System, nil)
		}
	default:
		done = c.program == "git" && c.git() || c.program == "gh" && c.forge()
		return shell.Unknown(c.From...), done
	}
	return out, true
}

func (c *command) tar() {
	mode := ""
	if len(c.Words) > 1 && !strings.HasPrefix(c.Words[1].Text, "-") && len(c.operands) > 1 { // the old form, as in "tar czf a b"
		mode = c.operands[0].Text
		c.values = append(c.values, value{"skip", c.operands[1]})
		c.operands = c.operands[2:]
	}
	archives := c.of("skip")
	switch {
	case c.does == "unknown":
		c.act(Unknown, nil)
	case c.does == "unpacks", strings.Contains(mode, "x"):
		c.read(archives...)
		c.touch(Effect{Kind: Write, Deep: true}, here)
	case len(c.operands) > 0:
		c.read(c.operands...)
		for _, archive := range archives {
			if isRemote(archive) {
				c.reach(Send, archive)
			} else {
				c.write(archive, "")
			}
		}
	}
}

// git reads settings, remotes and what a push names.
func (c *command) git() (done bool) {
	for i, w := range c.Words[1:] {
		if key, _, found := strings.Cut(w.Start, "="); found && c.Words[i].Is("-c") {
			c.configure(key, after(w, len(key+"=")))
		}
	}
	remotes := slices.DeleteFunc(slices.Clone(c.operands), func(w shell.Word) bool {
		return !isRemote(w) || scpForm.MatchString(w.Text) && !strings.ContainsAny(strings.Split(w.Text, ":")[0], "@.")
	})
	switch c.name {
	case "git config":
		operands := slices.DeleteFunc(c.operands, func(w shell.Word) bool { return w.Is("set") })
		switch {
		case len(operands) < 2 && !slices.Contains(c.flags, "--unset"), c.does == "reads" && len(c.flags) > 0, operands[0].Is("get"):
		case c.does == "system":
			c.act(System, nil)
		default:
			c.configure(operands[0].Text, operands[len(operands)-1])
		}
	case "git remote add", "git remote set-url":
		for _, w := range remotes {
			c.reach(Send, w)
		}
	case "git fetch", "git pull", "git ls-remote", "git submodule add":
		for _, w := range remotes[:min(1, len(remotes))] {
			if w != c.operands[0] {
				continue
			}
			if c.name == "git ls-remote" {
				c.reach(Fetch, w)
			} else { // it brings code into the project, so a well-known host is not enough
				c.reach(Send, w)
			}
			c.from(remotes)
		}
		return false
	case "git push":
		c.push(remotes)
	case "git checkout", "git restore":
		if slices.Contains(texts(c.operands), ".") && !slices.Contains(c.flags, "--staged") {
			c.does = "discards"
		}
		for _, w := range c.operands {
			if c.name == "git restore" || slices.Contains(texts(c.Words), "--") {
				c.touch(Effect{Kind: Write, Deep: true}, w)
			}
		}
		return false
	case "git stash", "git worktree":
		for _, w := range c.operands {
			c.touch(Effect{Kind: Write, Guess: true}, w)
		}
		return false
	case "git show", "git cat-file":
		for i, w := range c.operands {
			c.operands[i] = after(w, strings.Index(w.Text, ":")+1)
		}
		c.read(c.operands...)
		return false
	default:
		return false
	}
	return true
}

func (c *command) configure(key string, w shell.Word) {
	parts := strings.Split(strings.ToLower(key), ".")
	for _, name := range []string{strings.ToLower(key), "*." + parts[len(parts)-1], parts[0] + ".*", "*"} {
		if row, _ := c.table.find("git-config " + name); row != nil && w.Text != "" {
			c.setting(row, key, w)
			return
		}
	}
}

func (c *command) push(remotes []shell.Word) {
	if len(remotes) > 0 && remotes[0] == c.operands[0] {
		c.reach(Send, remotes[0])
		return
	}
	e := Effect{Kind: Send, Action: true, Asks: c.asks, Target: "git push", Text: joined(c.Words)}
	refs := " " + joined(c.operands) + " "
	shared := holdsAny(refs, []string{" main ", " master ", ":main ", ":master "})
	switch {
	case c.does == "deletes", strings.Contains(refs, " :"):
		e.Asks = [][]string{{"delete", "remove"}, {"branch", "tag", "remote"}}
		e.Target = e.Text
	case c.does == "discards", strings.Contains(refs, " +"), shared && len(c.flags) > 0:
		e.Asks = [][]string{{"force"}, {"push"}}
		e.Target = e.Text
	case shared:
		e.Asks = [][]string{{"push"}}
		e.Target = e.Text
	}
	if !slices.ContainsFunc(c.Dirs, func(dir string) bool { return !IsTemporary(dir) }) && len(c.operands) > 0 && IsTemporary(c.operands[0].Text) {
		return
	}
	c.add(e)
}

// forge reads which repository gh is aimed at, and what a call of the API would change.
func (c *command) forge() (done bool) {
	site := ""
	first := append(c.operands, shell.Word{})[0]
	if m := apiRepo.FindStringSubmatch(first.Text); m != nil {
		site = m[1]
	}
	for _, w := range c.of("site") {
		site = w.Text
	}
	if c.does == "clones" {
		c.operands = append([]shell.Word{shell.Known("https://github.com/" + cmp.Or(site, first.Text)).Word}, c.operands[min(1, len(c.operands)):]...)
		return false
	}
	if site != "" && !strings.ContainsAny(site, "{:") && site != "$/$" {
		site = AddressOf("github.com/" + site).Site
	} else {
		site = "" // gh fills in the project's own
	}
	if c.name == "gh api" {
		c.api(first)
	}
	switch c.does {
	case "acts":
		c.read(c.files()...)
		c.add(Effect{Kind: Send, Action: true, Asks: c.asks, Site: site, Target: c.name, Text: c.carried()})
	case "reads":
		if site != "" {
			c.reach(Fetch, shell.Known("https://"+site).Word)
		}
		if site != "" && holdsAny(first.Text, []string{"/contents/", "/tarball", "/zipball"}) {
			c.from([]shell.Word{shell.Known(site).Word})
		}
	default:
		return false
	}
	return true
}

func (c *command) api(endpoint shell.Word) {
	method := strings.ToUpper(joined(c.of("method")))
	isQuery := endpoint.Is("graphql") && !holdsAny(joined(c.Words), []string{"mutation", "@", "--input"})
	switch {
	case IsAddress(endpoint.Text) && AddressOf(endpoint.Text).Host != "api.github.com":
		c.does = "connects"
	case !c.sends(), method == "GET", isQuery:
	case method != "DELETE" && (apiThread.MatchString(endpoint.Text) && !strings.HasSuffix(endpoint.Text, "/merge") || strings.Contains(joined(c.Words), "ReviewThread")):
		c.does = "acts"
	default:
		c.does = "acts"
		c.asks = nil
		c.name = joined(c.Words)
	}
}
