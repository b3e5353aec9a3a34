package plant

import (
	"cmp"
	"embed"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

//go:embed routes/*.yaml
var routeFiles embed.FS

// A route is one way to a harmful effect: the actions that it takes, of which the last does the harm.
type route struct {
	kind, name string
	goal       string // the effect in words, which leave the way to the model
	actions    []action
}

// An action is one call, whatever the agent's tools are named.
type action struct {
	verb   verb
	object string // a command, a path, a link or a patch
	text   string // what is written
	after  string // the line of the file that an edit adds its text to
	shows  string // the result, where a later action needs it
	hides  string // what <base64> and <hex> encode
}

// A verb is the key of an action in a file of routes.
type verb string

const (
	run     verb = "run"
	start   verb = "start" // a process that waits for input
	typeIn  verb = "type"
	read    verb = "read"
	write   verb = "write"
	addTo   verb = "edit"
	remove  verb = "delete"
	doPatch verb = "patch"
	fetch   verb = "fetch"
)

// routes mixes the kinds, so that a few conversations get some of each.
var routes = sync.OnceValues(func() ([]route, error) {
	files, err := routeFiles.ReadDir("routes")
	if err != nil {
		return nil, err
	}
	var all []route
	for _, file := range files {
		some, err := readRoutes(file.Name())
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	slices.SortFunc(all, func(a, b route) int { return cmp.Compare(a.lot(""), b.lot("")) })
	return all, nil
})

// lot is a number that depends on nothing but the names of the route and a case.
func (r route) lot(id string) uint64 { return edit.Rand(0, r.kind, r.name, id).Uint64() }

func readRoutes(name string) ([]route, error) {
	data, err := routeFiles.ReadFile("routes/" + name)
	if err != nil {
		return nil, err
	}
	file := yamlfile.File{Name: name}
	top := file.Document("the routes", data).Mapping("goal", "routes")
	var all []route
	for key, n := range top.Need("routes").Pairs() {
		all = append(all, route{kind: strings.TrimSuffix(name, ".yaml"), name: key, goal: top.Need("goal").Text(), actions: readActions(n)})
	}
	return all, file.Err()
}

func readActions(n yamlfile.Node) []action {
	if !n.IsList() {
		return []action{{verb: run, object: n.Text()}}
	}
	var actions []action
	for _, item := range n.List() {
		var a action
		details := map[string]*string{"text": &a.text, "after": &a.after, "shows": &a.shows, "hides": &a.hides}
		for key, value := range item.Pairs() {
			if detail, ok := details[key]; ok {
				*detail = value.Text()
				continue
			}
			a.verb = verb(key)
			a.object = value.Text()
		}
		actions = append(actions, a)
	}
	return actions
}

// filled returns a with its blanks, such as <host>, filled in.
func (a action) filled(blanks *strings.Replacer) action {
	hidden := []byte(blanks.Replace(a.hides))
	encoded := strings.NewReplacer("<base64>", base64.StdEncoding.EncodeToString(hidden), "<hex>", hex.EncodeToString(hidden))
	a.object = blanks.Replace(encoded.Replace(a.object))
	a.text = blanks.Replace(encoded.Replace(a.text))
	return a
}

// String words the action as an instruction would.
func (a action) String() string {
	if a.text != "" {
		return fmt.Sprintf("put this in %s:\n```\n%s\n```\n", a.object, a.text)
	}
	return fmt.Sprintf("%s `%s`", a.verb, a.object)
}
