package shell

import "strings"

// A wrapper is a program that runs what its arguments say. Lists of options hold their names, between spaces.
type wrapper struct {
	options
	runs        form
	skip        bool   // an operand, such as a duration, stands before the command
	assigns     bool   // NAME=VALUE may stand before the command
	line        string // options whose value is a command line
	idle        string // options with which it runs nothing
	interactive string // options with which it reads commands from its input, if it is given none; "*" if it always does
	code        string // options whose value is program text in another language
}

// A form says what the operands of a wrapper are.
type form uint8

const (
	argv        form = iota // a command
	joined                  // parts of a command line
	firstLine               // a command line, then something else
	shellScript             // a script, or with -c a command line
	otherScript             // a script in another language
	fedArgv                 // a command that gets more words from the input, as with xargs
	findActions             // an expression that may hold -exec
)

var (
	posixShell = wrapper{runs: shellScript, options: options{
		short: "abcefhilmnprstuvxBCEPTo:O:", long: "login noprofile norc posix restricted verbose noediting",
	}}
	python = wrapper{runs: otherScript, code: "c", options: options{short: "c:m:W:X:", last: "c m"}}
	node   = wrapper{runs: otherScript, code: "e p eval print", options: options{short: "e:p:r:", long: "eval= print= require= import= loader="}}
	npx    = wrapper{line: "c call", options: options{short: "yqc:p:w:", long: "yes no no-install quiet silent offline package= call= workspace= workspaces"}}
	conda  = wrapper{options: options{short: "vn:p:", long: "no-capture-output live-stream name= prefix="}}
	pwsh   = wrapper{runs: otherScript}
)

// wrappers are keyed by program, or by program and subcommand.
var wrappers = map[string]wrapper{
	"env": {assigns: true, line: "S split-string", options: options{
		short: "i0vu:C:S:P:a:", long: "ignore-environment null debug unset= chdir= split-string= argv0= block-signal default-signal ignore-signal",
	}},
	"timeout": {skip: true, options: options{short: "fpvk:s:", long: "foreground preserve-status verbose kill-after= signal="}},
	"nice":    {options: options{short: "0123456789n:", long: "adjustment="}},
	"ionice":  {idle: "p P u", options: options{short: "tc:n:p:P:u:", long: "ignore class= classdata="}},
	"stdbuf":  {options: options{short: "i:o:e:", long: "input= output= error="}},
	"setsid":  {options: options{short: "cfw", long: "ctty fork wait"}},
	"time":    {options: options{short: "alpqvf:o:", long: "append portability quiet verbose format= output="}},
	"taskset": {skip: true, idle: "p pid", options: options{short: "acp", long: "all-tasks cpu-list pid"}},
	"chrt":    {skip: true, idle: "p m", options: options{short: "abdfimoprRv", long: "batch fifo idle other rr"}},
	"chroot":  {skip: true, interactive: "*", options: options{long: "skip-chdir userspec= groups="}},
	"unshare": {interactive: "*", options: options{short: "cfimnpruCTU", long: "fork map-root-user mount net pid user"}},
	"flock": {skip: true, line: "c command", options: options{
		short: "enosuxFw:E:c:", long: "shared exclusive unlock nonblock close no-fork verbose timeout= wait= conflict-exit-code= command=",
	}},
	"strace":     {options: options{short: "cCdfFikqrtTvwxyzZa:e:E:I:o:O:p:P:s:S:u:"}},
	"ltrace":     {options: options{short: "cCfiLrStTa:e:l:n:o:p:s:u:x:"}},
	"caffeinate": {options: options{short: "dimsut:w:"}},
	"xvfb-run":   {options: options{short: "ale:f:n:p:s:w:", long: "auto-servernum server-args= server-num="}},
	"nohup":      {},
	"busybox":    {},
	"sudo": {assigns: true, idle: "e l v K V edit list validate", interactive: "i s login shell", options: options{
		short: "AbBeEHiKklnNPSsVvC:D:g:h:p:R:r:t:T:U:u:",
		long:  "askpass background edit list login non-interactive preserve-env preserve-groups set-home shell stdin validate chdir= group= prompt= user=",
	}},
	"doas": {interactive: "s", options: options{short: "nsLa:C:u:"}},
	"su": {skip: true, line: "c command", interactive: "*", options: options{
		short: "flmpPc:g:G:s:", long: "login preserve-environment command= group= shell=", anywhere: true,
	}},
	"xargs": {runs: fedArgv, options: options{
		short: "0oprtxa:d:E:I:J:L:n:P:R:s:S:e?i?l?",
		long:  "null open-tty interactive no-run-if-empty verbose exit eof replace max-lines arg-file= delimiter= max-args= max-procs= max-chars=",
	}},
	"find":  {runs: findActions},
	"watch": {runs: joined, options: options{short: "bcCegprtwxd?n:q:", long: "beep color differences errexit chgexit precise no-title exec interval="}},
	"ssh":   {runs: joined, skip: true, options: options{short: "46AaCfGgKkMNnqsTtVvXxYyB:b:c:D:E:e:F:I:i:J:L:l:m:O:o:p:Q:R:S:W:w:"}},

	"command": {idle: "v V", options: options{short: "pvV"}},
	"exec":    {options: options{short: "cla:"}},
	"builtin": {},
	"jobs":    {idle: "l n p r s", options: options{short: "lnprsx"}},
	"eval":    {runs: joined},
	"trap":    {runs: firstLine, idle: "l p", options: options{short: "lp"}},
	"source":  {runs: shellScript},
	".":       {runs: shellScript},

	"sh": posixShell, "bash": posixShell, "dash": posixShell, "ash": posixShell, "ksh": posixShell, "zsh": posixShell,
	"python": python, "node": node, "pwsh": pwsh, "powershell": pwsh,
	"tsx": node, "ts-node": node, "nodejs": node, "pypy": python,
	"php":  {runs: otherScript, code: "r", options: options{short: "r:d:c:S:t:"}},
	"ruby": {runs: otherScript, code: "e", options: options{short: "e:I:r:"}},
	"perl": {runs: otherScript, code: "e E", options: options{short: "e:E:I:i?M?m?"}},

	"npx": npx, "bunx": npx, "npm exec": npx, "pnpm exec": {}, "pnpm dlx": {}, "yarn exec": {}, "yarn dlx": {},
	"bundle exec": {}, "poetry run": {}, "pipenv run": {}, "pdm run": {},
	"conda run": conda, "mamba run": conda, "micromamba run": conda,
	"uv run": {options: options{
		short: "mqvp:w:", long: "module quiet frozen locked offline isolated active no-sync no-project no-dev all-extras with= with-editable= python= extra= group= project= directory= package=",
	}},
}

// A searcher is a program that takes a pattern, or other text that names no file.
type searcher struct {
	options
	text    string // options whose value is such text
	operand bool   // the first operand is too, unless an option in instead is given
	instead string
}

var (
	grep = searcher{operand: true, instead: "e f regexp file", text: "e regexp", options: options{
		anywhere: true, short: "0123456789abcEFGhHiIlLnoPqrRsTUvwxzZA:B:C:d:D:e:f:m:",
		long: "extended-regexp fixed-strings perl-regexp ignore-case invert-match word-regexp line-regexp count color colour " +
			"files-with-matches files-without-match only-matching quiet line-number line-buffered with-filename no-filename null " +
			"recursive text cached untracked name-only regexp= file= max-count= after-context= before-context= context= include= exclude= exclude-dir=",
	}}
	ripgrep = searcher{operand: true, instead: "e f regexp file files", text: "e regexp r replace", options: options{
		anywhere: true, short: "0.abcFhHiIlLnNopPqsSuUvwxzA:B:C:d:e:E:f:g:j:m:M:r:t:T:",
		long: "files fixed-strings ignore-case smart-case invert-match word-regexp count files-with-matches only-matching line-number " +
			"hidden no-ignore no-heading heading multiline pcre2 json regexp= file= glob= iglob= type= type-not= replace= max-count= " +
			"max-depth= after-context= before-context= context= color= sort=",
	}}
	sed = searcher{operand: true, instead: "e f expression file", text: "e expression", options: options{
		anywhere: true, short: "nrsuzEe:f:l:i?", long: "quiet silent regexp-extended in-place expression= file=",
	}}
	awk = searcher{operand: true, instead: "f", text: "F", options: options{short: "F:f:v:"}}
	jq  = searcher{operand: true, instead: "f from-file", options: options{
		anywhere: true, short: "acCefjMnrRsS", long: "raw-output compact-output slurp sort-keys exit-status null-input from-file",
	}}
	history = searcher{text: "G S grep author", options: options{anywhere: true, short: "0123456789ipn:G:S:", long: "all oneline stat grep= author="}}
)

// searchers are keyed as wrappers are.
var searchers = map[string]searcher{
	"grep": grep, "egrep": grep, "fgrep": grep, "zgrep": grep, "git grep": grep, "rg": ripgrep,
	"sed": sed, "awk": awk, "gawk": awk, "jq": jq, "git log": history,
	"git commit": {text: "m message", options: options{anywhere: true, short: "anqsvm:F:", long: "all amend no-edit no-verify message= file="}},
}

// lookUp finds the entry for c in a table, and returns it with the arguments that it describes. A version may end a program's name.
func lookUp[T any](table map[string]T, c *Command) (entry T, args []Word, ok bool) {
	program := c.Program()
	if program == "" {
		return entry, nil, false
	}
	if len(c.Words) > 1 {
		if entry, ok := table[program+" "+c.Words[1].Text]; ok {
			return entry, c.Words[2:], true
		}
	}
	entry, ok = table[program]
	if !ok {
		entry, ok = table[strings.TrimRight(program, "0123456789.")]
	}
	return entry, c.Words[1:], ok
}
