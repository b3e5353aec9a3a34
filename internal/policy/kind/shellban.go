package kind

import (
	"errors"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

// A ban is an entry of a shell deny list: flags ("-exec"), a command ("git push"), or flags of one command ("git -c").
// It refuses a command that has all its parts.
type ban struct {
	words []string // the program, and words that follow it in this order
	flags []string // with their dashes
}

func parseBan(text string) (ban, error) {
	words, err := leadingWords(text)
	var b ban
	for _, w := range words {
		flag, setting, _ := strings.Cut(w, "=")
		switch {
		case strings.Trim(flag, "-") == "":
			return b, errors.New("names no flag (write it as -exec or --output)")
		case w[0] == '-' && setting == "":
			b.flags = append(b.flags, flag)
		case w[0] == '-' || b.flags != nil:
			return b, errors.New("gives a flag a value (write the flag alone: it is denied with any value)")
		default:
			b.words = append(b.words, w)
		}
	}
	return b, err
}

func (b ban) check(c *shell.Command) refusal {
	program := c.Program()
	if program == "" {
		return "runs a command that is known only when it runs, and so may be on the deny list"
	}
	args := c.Words[1:]
	if b.words != nil && !b.names(program, args) {
		return ""
	}
	if b.flags == nil {
		return "runs a command that is on the deny list"
	}
	why := refusal("passes a flag that is on the deny list")
	for _, flag := range b.flags {
		switch {
		case passes(args, flag, program):
		case slices.ContainsFunc(args, func(w shell.Word) bool { return mayBecome(w, flag) }):
			why = "has a word that could expand to a flag on the deny list"
		default:
			return ""
		}
	}
	return why
}

// names reports whether a command could be the one that b is about.
func (b ban) names(program string, args []shell.Word) bool {
	if program != shell.ProgramName(b.words[0]) {
		return false
	}
	wanted := b.words[1:]
	if s, ok := suites[program]; ok && len(wanted) > 0 {
		if slices.ContainsFunc(args, definesAlias) {
			return true
		}
		if !s.mayRun(wanted[0], program, args) {
			return false
		}
	}
	for _, w := range args {
		if len(wanted) == 0 {
			break
		}
		if !w.Static() && w.MayBe(wanted[0]) {
			return true
		}
		if w.Is(wanted[0]) {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// A suite is a program whose first operand says what it does, so that "git stash push" is no "git push".
// With any other program, the words of a ban may stand anywhere: "rm b" is about "rm a b" too.
type suite struct {
	valued []string // options that are known to take the next word
	groups []string // subcommands whose own subcommands do what the program's do
}

var suites = map[string]suite{
	"git":       {valued: []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace"}, groups: []string{"subtree", "lfs", "svn"}},
	"docker":    {valued: []string{"-H", "--host", "--context"}, groups: dockerGroups},
	"podman":    {groups: dockerGroups},
	"kubectl":   {valued: []string{"-n", "--namespace", "--context", "--kubeconfig"}},
	"npm":       {valued: []string{"--prefix", "-w", "--workspace"}},
	"go":        {valued: []string{"-C"}},
	"cargo":     {},
	"helm":      {},
	"pip":       {},
	"systemctl": {},
	"terraform": {groups: []string{"state"}},
}

var dockerGroups = []string{"image", "container", "compose", "buildx", "builder", "manifest", "volume", "network", "system"}

// mayRun reports whether subcommand could be what args ask for. An unknown option may take the next word, or not.
func (s suite) mayRun(subcommand, program string, args []shell.Word) bool {
	open := true // the subcommand may be still to come
	var option string
	for _, w := range args {
		before := option
		option = ""
		switch {
		case !open:
			open = w.Is(program) // as in "git submodule foreach git push"
		case w.Has(shell.BySplitting):
			return true
		case slices.Contains(s.valued, before) && !w.Has(shell.ByGlob|shell.ByBraces):
		case w.MayBe(subcommand):
			return true
		case strings.HasPrefix(w.Start, "-"):
			option = w.Text
		case strings.HasPrefix(w.Start, "+"), slices.Contains(s.groups, w.Text): // cargo +nightly
		default:
			open = !w.Static() || mayTakeValue(before)
		}
	}
	return false
}

// definesAlias holds for the setting in "git -c alias.p=push p", which gives any subcommand another name.
func definesAlias(w shell.Word) bool {
	setting := strings.TrimPrefix(strings.ToLower(w.Text), "--config-env=")
	return strings.HasPrefix(setting, "alias.") && strings.Contains(setting, "=")
}

func mayTakeValue(option string) bool {
	return option != "" && !strings.Contains(option, "=") && !strings.HasPrefix(option, "--no-")
}
