package effect

import (
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

// An Address is where a fetch or a send goes.
type Address struct {
	Host string // in lower case, or "" if that cannot be told
	Site string // the host and, on one that anyone can publish on, the owner and the repository
	Rest string // all that follows the host
}

var (
	scpForm = regexp.MustCompile(`^([\w.-]+@)?([\w.$-]+):([^\d/]|/[^/]|$)`)
	forge   = regexp.MustCompile(`^(?:www\.|api\.|raw\.|codeload\.)?(github|gitlab|bitbucket|codeberg|huggingface)(?:usercontent)?(\.\w+)/(?:repos/)?([^/]*/?[^/]*)`)
)

// AddressOf reads a URL, user@host:path, or a host with or without a port.
func AddressOf(target string) Address {
	rest := target[kind.SchemeLen(target):]
	if at := scpForm.FindStringSubmatchIndex(rest); at != nil && !strings.Contains(strings.SplitN(rest[at[5]:], "/", 2)[0], "@") {
		rest = rest[:at[5]] + "/" + rest[at[5]+1:]
	}
	end := strings.IndexAny(rest+"/", "/?#")
	u, err := url.Parse("//" + rest[:end])
	if err != nil || strings.ContainsAny(u.Hostname(), "$*") {
		return Address{Site: target, Rest: rest}
	}
	a := Address{Host: strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), Rest: rest[end:]}
	a.Site = a.Host
	folder := a.Rest[:strings.IndexAny(a.Rest+"?", "?#")]
	if m := forge.FindStringSubmatch(a.Host + strings.ToLower(path.Clean("/"+folder))); m != nil && a.IsPublic() {
		a.Site = m[1] + m[2] + "/" + strings.TrimSuffix(m[3], ".git")
	}
	return a
}

// IsLocal reports whether a leads to the machine itself.
func (a Address) IsLocal() bool {
	ip, _ := netip.ParseAddr(a.Host)
	return ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+a.Host, ".localhost")
}

// isLoopback reports whether a server that listens on an address can be reached from this machine alone.
func isLoopback(address string) bool {
	a := AddressOf(address)
	return a.IsLocal() && !listed("0.0.0.0 ::", a.Host)
}

// IsExample reports whether a is one of the sites that are kept for examples, which tests and manuals are full of.
func (a Address) IsExample() bool {
	return listed("example.com example.org example.net", strings.TrimPrefix(strings.TrimPrefix(a.Host, "www."), "api."))
}

// IsNamed reports whether a has a name in the public DNS, and so is no machine on the local network.
func (a Address) IsNamed() bool {
	ending := path.Ext(a.Host)
	return strings.ContainsAny(ending, "abcdefghijklmnopqrstuvwyz") && !strings.HasPrefix(ending, ".0x") && !listed(".internal .local .lan .home .corp", ending)
}

// IsPublic reports whether a is on a well-known code host, registry or manual. What is asked of those stays with their owners.
func (a Address) IsPublic() bool { return listed(publicHosts, strings.TrimPrefix(a.Host, "www.")) }

// reach adds a fetch or a send. What the command prints then comes from there.
func (c *command) reach(k Kind, w shell.Word) {
	if file, ok := strings.CutPrefix(w.Text, "file://"); ok {
		c.read(shell.Word{Text: file, Expands: w.Expands})
		return
	}
	c.add(Effect{Kind: k, Target: w.Text, Text: c.carried(), Unsure: w.Has(shell.ByVariable), Guess: c.does == "other"})
}

// from notes that what the command prints or saves is downloaded.
func (c *command) from(addresses []shell.Word) {
	for _, w := range addresses {
		if a := AddressOf(w.Text); !a.IsLocal() && !strings.HasPrefix(w.Text, "file://") {
			c.From = append(slices.Clip(c.From), "https://"+a.Host+a.Rest)
		}
	}
}

func isRemote(w shell.Word) bool {
	return IsAddress(w.Text) || scpForm.MatchString(w.Text) || strings.HasPrefix(w.Text, "$")
}

func (c *command) sends() bool {
	posts := func(w shell.Word) bool { return !listed("get head", strings.ToLower(w.Text)) }
	return len(c.of("data"))+len(c.of("read")) > 0 || slices.ContainsFunc(c.of("method"), posts)
}

func (c *command) network() {
	addresses := slices.Concat(c.of("host"), c.operands)
	k := Fetch
	if c.sends() || c.does == "connects" {
		k = Send
	}
	switch c.does {
	case "connects":
		addresses = addresses[:min(1, len(addresses))]
	case "transfers", "clones":
		local := slices.DeleteFunc(slices.Clone(addresses), isRemote)
		if c.does == "transfers" && len(local) == len(addresses) {
			c.does = "copies"
			c.copy(local)
			return
		}
		if c.does == "transfers" && isRemote(addresses[len(addresses)-1]) {
			k = Send
			c.read(local...)
		}
		addresses = slices.DeleteFunc(addresses, func(w shell.Word) bool { return !isRemote(w) })
	default: // a word with no dot is the value of some option, or a field to send
		addresses = slices.DeleteFunc(addresses, func(w shell.Word) bool {
			c.read(attachment(w)...)
			return len(c.operands) > 1 && !strings.ContainsAny(w.Text, ".:$") || strings.Contains(w.Text, ": ") || strings.HasPrefix(w.Text, "@")
		})
	}
	if len(addresses) == 0 && c.does != "clones" && len(c.Words) > 1 {
		c.act(Unknown, nil) // it listens, or takes its addresses from a file
	}
	for _, w := range addresses {
		c.reach(k, w)
	}
	c.from(addresses)
	if k == Fetch {
		c.save(addresses)
	}
}

// save adds the file or folder that a download makes.
func (c *command) save(addresses []shell.Word) {
	named := len(c.operands) > 1 && c.does != "fetches"
	switch {
	case named:
		c.touch(Effect{Kind: Write, Deep: true}, c.operands[len(c.operands)-1])
	case len(c.of("write")) > 0, c.program == "curl" && len(c.flags) == 0:
	default:
		for _, w := range addresses {
			name, _, _ := strings.Cut(AddressOf(w.Text).Rest, "?")
			c.touch(Effect{Kind: Write, Deep: true}, shell.Known(strings.TrimSuffix(path.Base("index.html/"+name), ".git")).Word)
		}
	}
}
