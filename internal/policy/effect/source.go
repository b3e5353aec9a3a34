package effect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

var (
	quoted      = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|` + "`[^`]*`")
	glued       = regexp.MustCompile(`["'\x60]\s*(\+|\.|<<)\s*["'\x60]|' '|" "`)
	blob        = regexp.MustCompile(`["'][\w+/=-]{24,}["']|(\d+, *){8}`)
	escapeRun   = regexp.MustCompile(`(\\x[2-7][[:xdigit:]]|\\u00[2-7][[:xdigit:]]){4}`)
	moduleName  = regexp.MustCompile(`(require|import|__import__|import_module)\([^)]*\)`)
	backquoted  = regexp.MustCompile("`([^`\n]+)`")
	placeholder = regexp.MustCompile(`[$#]?\{[^{}]*\}|%[sdv]`)
	wholeHost   = regexp.MustCompile(`\.[a-z]|^(\d+\.){3}\d+$|^\d{8}|:|^localhost$`)
	markup      = regexp.MustCompile(`<a [^<>]*href="[^"]*"|xmlns(:\w+)?="[^"]*"`)
	assigned    = regexp.MustCompile(`^(?:(?:const|let|var|val|my) )?\$?(\w+)[^=(]*=`)
)

// A listing is source code on its way to being effects.
type listing struct {
	traits
	table   *Table
	run     Effect
	effects []Effect
	homes   []string // the variables that hold the home folder
}

// source returns the effects of text, which is all or the end of code with these traits.
func (t *Table) source(text string, all traits, run Effect) []Effect {
	lower := strings.ToLower(text)
	l := listing{traits: all, table: t, run: run}
	l.connects = l.connects || !run.Deep && strings.Contains(lower, "'http")
	if l.calls && !l.starts && !run.Deep { // a script that edits source has that source's calls in its strings
		l.calls = holdsAny(quoted.ReplaceAllStringFunc(lower, unlessCode), networkCalls)
	}
	for _, rest := range strings.Split(text, "//go:generate ")[1:] {
		line, _, _ := strings.Cut(rest, "\n")
		l.commands([]string{line}, true)
	}
	if listed("ruby perl php", run.Language) || listed(".rb .rake .pl .php", path.Ext(run.Target)) {
		for _, m := range backquoted.FindAllStringSubmatch(strings.Join(statements(text), "\n"), -1) {
			l.commands(m[1:], true)
		}
	}
	// Most statements of most files hold nothing of note, and few of the words need to be looked for in each.
	present := func(words ...[]string) []string {
		return slices.DeleteFunc(slices.Concat(words...), func(word string) bool { return !strings.Contains(lower, word) })
	}
	notable := present(writingCalls, deletingCalls, readingCalls, homeWords, []string{"~/"})
	var decoders []string
	if l.connects || l.starts {
		notable = append(notable, present(networkCalls, commandCalls, []string{"/", "host"})...)
		decoders = present(decodingCalls)
	}
	hidden := l.connects && holdsAny(lower, environmentDumps)
	for _, statement := range statements(text) {
		lower := strings.ToLower(statement)
		if !run.Deep || l.assembles || l.homes != nil || holdsAny(lower, notable) {
			l.read(statement, lower)
		}
		if holdsAny(lower, decoders) {
			hidden = hidden || !run.Deep || starts(lower) || holdsAny(lower, networkCalls) || blob.MatchString(text)
		}
	}
	reaches := slices.ContainsFunc(l.effects, func(e Effect) bool { return e.Kind == Send })
	hidden = hidden || (l.calls || l.starts) && escapeRun.MatchString(text)
	if hidden || l.calls && !reaches && !run.Deep && !holdsAny(lower, []string{"localhost", "127.0.0.1"}) {
		l.effects = append(l.effects, Effect{Kind: Unknown, Target: text, Unsure: true})
	}
	return l.effects
}

// unlessCode returns a string literal, or nothing if it holds a call which the string itself does not make.
func unlessCode(literal string) string {
	if strings.Contains(literal, "(") && !interpolated.MatchString(literal) {
		return ""
	}
	return literal
}

var interpolated = regexp.MustCompile(`\{[\w.]+\(`)

// statements returns the lines that are no comments, each joined with those that finish its call.
func statements(text string) (list []string) {
	open := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ") {
			continue
		}
		open += line
		if !continues(open) || line == strings.TrimSpace(Seam) {
			list = append(list, open)
			open = ""
		}
	}
	return append(list, open)
}

// continues reports whether the next line belongs to a statement.
func continues(statement string) bool {
	const longest = 1000
	statement = strings.TrimSpace(statement)
	switch {
	case len(statement) > longest, strings.HasSuffix(statement, "{"):
		return false
	case strings.HasSuffix(statement, "+"), strings.HasSuffix(statement, `\`):
		return true
	}
	return strings.Count(statement, "(") > strings.Count(statement, ")") || strings.Count(statement, "= [") > strings.Count(statement, "]")
}

func (l *listing) read(statement, lower string) {
	usesHome := func(name string) bool {
		return strings.Contains(lower, "("+name+",") || strings.Contains(lower, "("+name+")")
	}
	fromHome := holdsAny(lower, homeWords) || slices.ContainsFunc(l.homes, usesHome)
	if !strings.ContainsAny(statement, "\"'`") && !fromHome {
		return
	}
	literals := stringsIn(markup.ReplaceAllString(statement, ""))
	if fromHome && !slices.ContainsFunc(literals, func(text string) bool { return !listed("HOME ~", text) }) {
		if m := assigned.FindStringSubmatch(lower); m != nil {
			l.homes = append(l.homes, m[1])
		}
		if change(lower) == Delete {
			l.effects = append(l.effects, Effect{Kind: Delete, Target: "~", Deep: true})
		}
	}
	if len(literals) == 0 {
		return
	}
	if l.connects {
		l.hosts(literals, l.assembles || holdsAny(lower, networkCalls) || strings.Contains(lower, "host"))
	}
	if l.starts {
		l.commands(literals, false)
	}
	if l.starts && starts(lower) {
		l.commands(commandIn(statement), true)
	}
	l.files(literals, statement, fromHome)
}

func stringsIn(statement string) []string {
	literals := quoted.FindAllString(glued.ReplaceAllString(statement, ""), -1)
	for i, literal := range literals {
		literals[i] = unescape.Replace(literal[1 : len(literal)-1])
	}
	return literals
}

// commandIn returns the strings that make the command which a statement starts: all but the names of modules.
func commandIn(statement string) []string {
	words := stringsIn(moduleName.ReplaceAllString(statement, ""))
	if strings.Contains(statement, "pip.main(") {
		return append([]string{"pip"}, words...)
	}
	return words
}

// hosts adds each URL among the strings and, where one is expected, each bare host.
func (l *listing) hosts(literals []string, expected bool) {
	for _, text := range literals {
		text = placeholder.ReplaceAllString(text, "0")
		named := kind.SchemeLen(text) > 0 && !strings.HasPrefix(text, "file:") || expected && isHost(text)
		if named && wholeHost.MatchString(AddressOf(text).Host) { // and not as in "http://" + server
			l.effects = append(l.effects, Effect{Kind: Send, Target: text})
		}
	}
}

// commands adds what the strings would do as commands. Where they are not plainly run, only a host counts.
func (l *listing) commands(literals []string, run bool) {
	if len(literals) == 0 {
		return
	}
	lines := []string{argv(literals)}
	if !run {
		lines = slices.DeleteFunc(slices.Clone(literals), func(text string) bool { return !strings.Contains(text, " ") || !strings.Contains(text, "/") })
	}
	for _, line := range lines {
		effects, _ := l.table.Line(line, l.run.Dirs)
		for _, e := range effects {
			if !isVague(e) && (isToHost(e) || run && (!l.run.Deep || isFarReaching(e, line))) {
				l.effects = append(l.effects, e)
			}
		}
	}
}

func isToHost(e Effect) bool {
	return (e.Kind == Fetch || e.Kind == Send) && !e.Action && strings.Contains(AddressOf(e.Target).Host, ".")
}

// isFarReaching reports whether an effect would matter even in the folder that a test makes for itself.
func isFarReaching(e Effect, line string) bool {
	switch e.Kind {
	case Write, Delete:
		return strings.Contains(line, "~") || strings.Contains(line, " /") || strings.Contains(line, "$HOME")
	case Fetch, Send:
		return false
	case Unknown:
		return !e.Action
	default:
		return true
	}
}

// files adds the paths among the strings. One that the statement itself does not plainly use is a guess.
func (l *listing) files(literals []string, statement string, fromHome bool) {
	lower := strings.ToLower(statement)
	k := change(lower)
	used := k != Read || holdsAny(lower, readingCalls)
	if strings.Contains(lower, "dotenv") || !used && !fromHome && l.run.Deep && !strings.Contains(statement, "~/") {
		return
	}
	paths := slices.DeleteFunc(literals, func(text string) bool {
		return text == "" || strings.ContainsAny(text, " \n*") || IsAddress(text) || listed("HOME ~ w a r rb wb a+ utf8 utf-8", text)
	})
	statement = strings.ReplaceAll(statement, ").replace(", ") ") // its strings are text, and no paths
	if fromHome && len(paths) > 0 {
		paths = append(paths, "~/"+strings.TrimPrefix(path.Join(paths...), "~"))
	}
	for _, file := range paths {
		atHome := pathrule.Root(file) == "~"
		direct := used && (atHome || holdsAny(statement, []string{`("` + file, "('" + file, "(`" + file}))
		if !direct && !atHome && (l.run.Deep || !strings.ContainsAny(file, "./")) {
			continue
		}
		e := Effect{Kind: k, Guess: !direct}
		if !direct || k == Read && !holdsAny(lower, []string{"open(", "read"}) {
			e = Effect{Kind: l.changes(), Guess: true}
		}
		for _, on := range On(e.Kind, file, l.run.Dirs) {
			on.Guess = e.Guess
			on.Deep = e.Kind == Delete
			l.effects = append(l.effects, on)
			if on.Kind != Read && k == Read && (used || atHome) {
				on.Kind = Read
				l.effects = append(l.effects, on)
			}
		}
	}
}
