package effect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

var (
	apiRepo   = regexp.MustCompile(`(?:^/?repos|github\.com(?:/repos)?)/([^/]+/[^/?]+)`)
	apiThread = regexp.MustCompile(`/(pulls|issues)(/|$)`)
)

// git reads settings, remotes and what a push names.
func (c *command) git() (done bool) {
	for i, w := range c.Words[1:] {
		if w.Is("run") && c.name == "git bisect run" { // the rest is another program's
			break
		}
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
	case "git worktree add":
		if len(c.operands) > 0 {
			c.touch(Effect{Kind: Write, Empty: true}, c.operands[0])
		}
		fallthrough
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
