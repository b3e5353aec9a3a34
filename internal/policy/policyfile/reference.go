package policyfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/realpath"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// ReferenceKey is the only key of a policy file that stands for another policy: a built-in one, or a file,
// whose path starts from the folder of the reference.
const ReferenceKey = "sameAs"

const maxReferences = 8 // in a row

// Reference returns the content for a policy file in dir, under which p applies as it is when that file is read.
// It is p's own text where nothing else will be left to refer to: p came from a pipe, or from that very file.
func Reference(p *policy.Policy, dir string) []byte {
	target := p.Name
	info, err := os.Stat(p.Name)
	switch {
	case err != nil || info.IsDir(): // as in Load, this is a built-in policy
	case !info.Mode().IsRegular(), strings.HasPrefix(p.Name, "/dev/"), realpath.Of(p.Name) == realpath.Of(filepath.Join(dir, Name)):
		return []byte(p.Source)
	default:
		target = pathFrom(dir, p.Name)
	}
	return fmt.Appendf(nil, "# These cases are judged by another policy, as it is when they run. Edit that one.\n%s: %s\n", ReferenceKey, strconv.Quote(target))
}

// pathFrom keeps the file's own name, since a link there may come to lead to a newer policy.
func pathFrom(dir, file string) string {
	file = filepath.Join(realpath.Of(filepath.Dir(file)), filepath.Base(file))
	relative, err := filepath.Rel(realpath.Of(dir), file)
	if err != nil { // on another drive
		return filepath.ToSlash(file)
	}
	relative = filepath.ToSlash(relative)
	if strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative // so that it is no built-in policy's name
}

// follow loads the policy that the reference at root names.
func follow(file *yamlfile.File, root yamlfile.Node, followed int) (*policy.Policy, error) {
	node := root.Mapping(ReferenceKey).Need(ReferenceKey)
	target := node.Word()
	if followed == maxReferences {
		node.Errorf("%s leads round in a circle (name a file that holds a policy)", ReferenceKey)
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	if slices.Contains(Builtins(), target) {
		return Builtin(target)
	}
	target = locate(filepath.Dir(file.Name), target)
	if _, err := os.Stat(target); err != nil {
		node.Errorf("these cases are judged by %q: %v (correct the path, or name a policy with --policy)", filepath.ToSlash(target), fserr.Cause(err))
		return nil, file.Err()
	}
	return read(target, followed+1)
}

// locate returns the name that the user would type for target, unless dir is a link, from which ".." leads elsewhere.
func locate(dir, target string) string {
	if filepath.IsAbs(target) {
		return target
	}
	typed, actual := filepath.Join(dir, target), filepath.Join(realpath.Of(dir), target)
	if realpath.Of(typed) == realpath.Of(actual) {
		return typed
	}
	return actual
}
