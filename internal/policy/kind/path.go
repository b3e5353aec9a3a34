package kind

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/x/ascii"
)

const longestPath = 32 << 10 // what Windows takes; other systems take less

// A file is a path, cleaned and joined to its base.
type file struct {
	readings []string // as written, and with backslashes as separators if that differs
	unmasked string   // as the most lenient program reads it
	masked   bool     // it climbs or starts somewhere else in that reading
}

func (f file) key() string { return f.readings[0] }

func parsePath(text, base string) (file, refusal) {
	switch scheme, rest := cutScheme(text); {
	case holdsControl(text):
		return file{}, hasControl
	case strings.TrimSpace(text) == "" || len(text) > longestPath:
		return file{}, "is not a path"
	case scheme == "file" || len(scheme) > 1 && strings.HasPrefix(rest, "//"):
		return file{}, "is a URL, not a path"
	}
	slashed := strings.ReplaceAll(text, `\`, "/")
	f := file{readings: []string{pathrule.Resolve(text, base)}}
	if slashed != text && !strings.HasPrefix(text, `\\`) {
		f.readings = append(f.readings, pathrule.Resolve(slashed, base))
	}
	unmasked, ok := unmask(strings.TrimSpace(text))
	moves := hidesClimb(slashed, unmasked) || pathrule.Root(unmasked) != pathrule.Root(slashed)
	f.masked = !ok || moves || strings.Contains(unmasked, "\x00")
	f.unmasked = f.key()
	if unmasked != text {
		f.unmasked = pathrule.Resolve(unmasked, base)
	}
	return f, ""
}

func compilePath(s Spec, f *faults) rules {
	base := s.Base
	if base != "" {
		if pathrule.Root(base) == "" || strings.Contains(base, "*") || holdsControl(base) {
			f.add("base", -1, base, errors.New("is not an absolute folder (write it as /srv/app or ~/app)"))
		}
		base = pathrule.Resolve(base, "/")
	}
	granted := append(withoutExceptions(s.Allow), base)
	namesHome := slices.ContainsFunc(granted, func(glob string) bool { return pathrule.Root(pathrule.Resolve(glob, "")) == "~" })
	g := grammar[file]{
		parse: func(text string) (file, refusal) { return parsePath(text, base) },
		entry: func(text string, deny bool) (entry[file], error) {
			glob, err := placeGlob(text, base, deny)
			switch {
			case err != nil:
				return nil, err
			case deny:
				return deniedPaths(glob, namesHome)
			}
			return allowedPaths(text, glob, base)
		},
	}
	deny := withoutExceptions(s.Deny)
	var roots []string
	for _, glob := range slices.Concat(granted, deny) {
		roots = append(roots, pathrule.Root(pathrule.Resolve(glob, "")))
	}
	// A deny list of names alone can judge a path without knowing where it starts.
	placed := s.Allow != nil || slices.ContainsFunc(deny, func(glob string) bool { return !floats(glob) })
	if placed || s.Deny != nil {
		g.veto = func(f file, text string) *Violation { return f.veto(text, placed, roots) }
	}
	return compileExcepting(s, f, g, func(text string) (entry[file], error) { return sparedPaths(text, base) })
}

// veto refuses a path that globs cannot judge. If placed, they need to know where it starts, and roots are where they do.
func (f file) veto(text string, placed bool, roots []string) *Violation {
	if f.masked {
		return refusal("leads elsewhere once it is decoded or trimmed").by("kind", text)
	}
	if !placed {
		return nil
	}
	for _, p := range f.readings {
		root := pathrule.Root(p)
		plain, _ := climbs(p)
		switch {
		case root == "":
			return refusal("is a relative path, and the policy gives no base").by("base", text)
		case plain > 0:
			return refusal("climbs out of a folder whose place is unknown").by("base", text)
		case pathrule.OnWindows(p) && !strings.HasPrefix(p[len(root):]+"/", "/"), // C:a is in the drive's working folder
			isUnknown(root) && !slices.Contains(roots, root):
			return refusal("starts at a folder whose place is unknown").by("base", text)
		}
	}
	return nil
}

// isUnknown holds for a root that may be any folder: a variable other than the home folder's, or the shell's ~+ and ~-.
func isUnknown(root string) bool {
	if strings.HasPrefix(root, "~+") || strings.HasPrefix(root, "~-") {
		return true
	}
	return oneOf(ascii.At(root, 0), "$%") && !slices.Contains(ownHomes, strings.ToLower(root))
}

// floats reports whether a glob of a deny list matches in any folder, as "*.pem" and "**/.git/**" do.
func floats(glob string) bool {
	return pathrule.Root(glob) == "" && (strings.HasPrefix(glob, "**/") || !strings.Contains(strings.TrimSuffix(glob, "/"), "/"))
}

// allowedPaths matches a path if glob, which is text once it is placed, matches each of its readings.
func allowedPaths(text, glob, base string) (entry[file], error) {
	matches, err := compileGlob(glob)
	literal := pathrule.Resolve(text, base)
	exact := !strings.ContainsAny(text, "*?") // brackets and braces also stand in the names of real files
	return func(f file) Listing {
		if exact && len(f.readings) == 1 && f.key() == literal {
			return Exactly
		}
		return listedIf(!slices.ContainsFunc(f.readings, func(p string) bool { return !matches(p) }), false)
	}, err
}

// sparedPaths compiles an exception to a deny list, where one name stands for that name in any folder.
// It spares no path that some system takes for another file.
func sparedPaths(text, base string) (entry[file], error) {
	anywhere := base == "" || !strings.Contains(text, "/")
	glob, err := placeGlob(text, base, anywhere)
	if err != nil {
		return nil, err
	}
	allowed, err := allowedPaths(text, glob, base)
	return func(f file) Listing {
		names := f.key()[len(pathrule.Root(f.key())):]
		plain := pathrule.Fold(names) == strings.ToLower(names) && !strings.ContainsAny(names, "*?%")
		return listedIf(plain && allowed(f) != Unlisted, false)
	}, err
}

// placeGlob returns glob in the form that pathrule.Resolve gives to paths. A final slash stands for the folder and all in it.
func placeGlob(glob, base string, mayFloat bool) (string, error) {
	if pathrule.OnWindows(glob) || pathrule.OnWindows(base) {
		glob = glob[:len(pathrule.Root(glob))] + strings.ReplaceAll(glob[len(pathrule.Root(glob)):], `\`, "/")
	}
	if plain, _ := climbs(glob); plain > 0 {
		return "", errClimbs
	}
	if _, why := parsePath(glob, ""); why != "" {
		return "", why.err()
	}
	floating := mayFloat && floats(glob)
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	switch {
	case floating:
		return path.Join("**", strings.TrimPrefix(glob, "**/")), nil
	case pathrule.Root(glob) != "":
		glob = pathrule.Resolve(glob, "")
	case base != "":
		return escapeGlob(base) + strings.TrimPrefix(pathrule.Resolve(glob, base), base), nil
	case strings.HasPrefix(glob, "**"):
		return path.Clean("/" + glob), nil
	default:
		return "", errors.New("is relative, so it can never match (start it with /, or add base)")
	}
	root := pathrule.Root(glob)
	return strings.ReplaceAll(root, `\`, `\\`) + glob[len(root):], nil
}
