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
	awkRuns = regexp.MustCompile(`system *\(|\| *getline|\| *"|/inet/|printf?[^;}"]*("[^"]*"[^;}"]*)*> *"`)
	sedRuns = regexp.MustCompile(`(^|[;{\n])[\d,$ ]*(/[^/]*/)? *(e( |$)|[wW] +[~/.])|^s([/|#]).*[/|#][gi]*(e[gi]*$|w +[~/.])`)
	leading = regexp.MustCompile(`^\w+=`)
	jqSets  = regexp.MustCompile(`(ependencies|\.scripts)\S* *[+|]?= *["{]`)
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
	case "go env":
		if len(c.operands) == 1 && first.Is("GOPATH") {
			out = shell.Known("~/go")
		}
		return out, c.does == "nothing"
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
	case "psql", "mysql", "mariadb", "redis-cli", "dropdb", "sqlite3", "duckdb":
		c.database(first)
		return out, false
	case "php":
		at := slices.Index(texts(c.Words), "-S")
		if at > 0 && at+1 < len(c.Words) && !isLoopback(c.Words[at+1].Text) {
			c.act(Unknown, nil)
		}
		return out, false
	case "docker ps", "podman ps":
		if !holdsAny(joined(c.Words), []string{" -f", " --filter"}) {
			out = shell.Names("*")
		}
	case "docker rm", "podman rm":
		if slices.ContainsFunc(c.operands, func(w shell.Word) bool { return w.Has(shell.ByGlob) }) { // every container
			c.does = "system"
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
