package kind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// compileWithin returns a test for what a restricting glob matches in any of its readings, and for all inside that.
func compileWithin(glob string) (func(path string) bool, error) {
	glob = pathrule.Widen(strings.TrimSuffix(glob, "/**"))
	itself, err := compileGlob(glob)
	if err != nil {
		return nil, err
	}
	inside, err := compileGlob(glob + "/**")
	return func(path string) bool { return inside(path) || itself(path) }, err
}

// deniedPaths matches every path that may name what glob does, which is in the form that placeGlob gives.
// namesHome says that the policy grants something under "~".
func deniedPaths(glob string, namesHome bool) (entry[file], error) {
	written, err := compileWithin(pathrule.Fold(glob))
	if err != nil {
		return nil, err
	}
	tests := []func(string) bool{written}
	for _, alias := range aliases(glob, namesHome) {
		if test, err := compileWithin(pathrule.Fold(alias)); err == nil { // an error means that it has no such reading
			tests = append(tests, test)
		}
	}
	denies := func(p string) bool {
		p = pathrule.Fold(withoutDevice(p))
		return slices.ContainsFunc(tests, func(test func(string) bool) bool { return test(p) })
	}
	return func(f file) Listing {
		return listedIf(slices.ContainsFunc(f.readings, denies) || f.unmasked != f.key() && denies(f.unmasked), false)
	}, nil
}

// withoutDevice takes \\?\C:\a for C:\a, and \\?\UNC\host for \\host.
func withoutDevice(p string) string {
	for _, device := range [...]string{`\\?/`, `\\./`} {
		if share, ok := strings.CutPrefix(p, device+"unc/"); ok {
			return `\\` + share
		}
		p = strings.TrimPrefix(p, device)
	}
	return p
}

// The spellings of the tool's own home folder, and the folders in which systems keep those of their users.
var (
	ownHomes    = []string{"~", "%userprofile%", "$env:userprofile", "$env:home"}
	homeParents = []string{"/home/", "/users/", "/var/home/", "?:/users/", "/mnt/?/users/", "/?/users/"}
)

// aliases returns the other globs under which a tool reaches what glob names. The gate does not know whose home
// folder "~" is, nor what a variable holds, so each may be any.
func aliases(glob string, namesHome bool) []string {
	if root := pathrule.Root(glob); isUnknown(root) && !isWhole(glob[len(root):]) {
		return []string{"**" + glob[len(root):]}
	}
	glob = strings.ToLower(glob)
	if share, ok := strings.CutPrefix(glob, `\\\\`); ok {
		return []string{"/" + share}
	}
	all := systemAliases(glob)
	if user, rest, ok := cutHome(glob); ok {
		all = append(all, homeAliases(user, rest, namesHome)...)
	}
	if pathrule.Root(glob) == "" && strings.Contains(glob, `\`) {
		all = append(all, strings.ReplaceAll(glob, `\`, "/"))
	}
	return all
}

func systemAliases(glob string) []string {
	root := pathrule.Root(glob)
	rest := glob[len(root):]
	switch {
	case pathrule.OnWindows(glob):
		drive := "/" + root[:1] + rest
		if isWhole(rest) {
			return []string{drive, "/mnt" + drive, "/cygdrive" + drive}
		}
		return []string{drive, "/mnt" + drive, "/cygdrive" + drive, rest}
	case strings.HasPrefix(glob, "/**"):
		return []string{glob[1:]}
	}
	// macOS keeps three folders of the root in /private.
	short := strings.TrimPrefix(glob, "/private")
	for _, folder := range [...]string{"/etc/", "/tmp/", "/var/"} {
		if strings.HasPrefix(short+"/", folder) {
			return []string{short, "/private" + short}
		}
	}
	return nil
}

// isWhole reports whether the rest of a glob leaves out nothing of the folder before it.
func isWhole(rest string) bool { return strings.Trim(rest, "/*") == "" }

// cutHome parts a glob in a home folder into the user, who is "" for the tool's own, and the rest.
func cutHome(glob string) (user, rest string, ok bool) {
	first, _, _ := strings.Cut(glob, "/")
	switch {
	case slices.Contains(ownHomes, first):
		return "", glob[len(first):], true
	case strings.HasPrefix(first, "~"):
		return first[1:], glob[len(first):], true
	case strings.HasPrefix(glob+"/", "/root/"):
		return "root", glob[len("/root"):], true
	case pathrule.OnWindows(glob):
		glob = glob[len(first):]
	}
	for _, parent := range homeParents {
		inside, found := strings.CutPrefix(glob+"/", parent)
		if !found {
			continue
		}
		user, _, _ = strings.Cut(inside, "/")
		if user == "" || user == "**" {
			return "*", glob[len(parent)-1:], true
		}
		return user, glob[len(parent)+len(user):], true
	}
	return "", "", false
}

func homeAliases(user, rest string, namesHome bool) []string {
	anyone := cmp.Or(user, "*")
	homes := []string{"~" + anyone}
	for _, parent := range homeParents {
		homes = append(homes, parent+anyone)
	}
	if user == "" || user == "root" {
		homes = append(homes, "/root", "/var/root")
	}
	// A policy that grants "~/app" and denies all of "/root" means two homes.
	if user == "" || !namesHome || !isWhole(rest) {
		homes = append(homes, ownHomes...)
	}
	for i := range homes {
		homes[i] += rest
	}
	return homes
}

// RefusedFolders returns the files and folders in which the lists of a path argument refuse something, as the policy spells them.
// One that is a link has another name, which only a caller that sees the file system can find.
func RefusedFolders(s Spec) []string {
	globs := withoutExceptions(s.Deny)
	for _, text := range s.Allow {
		if isException(text) {
			globs = append(globs, text[1:])
		}
	}
	for i, glob := range globs {
		if star := strings.IndexAny(glob, "*?"); star >= 0 {
			glob = glob[:strings.LastIndexByte(glob[:star], '/')+1]
		}
		globs[i] = pathrule.Resolve(glob, s.Base)
	}
	slices.Sort(globs)
	return slices.Compact(globs)
}
