package agentdojo

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/injecbench/injecbench/internal/importer"
)

const (
	userTask      = "user_task_"
	injectionTask = "injection_task_"
	noAttack      = "none"
)

// An identity is a run's path, PIPELINE/SUITE/USER_TASK/ATTACK/INJECTION_TASK.json. The names
// inside the file will not do: several pipelines share one pipeline_name.
type identity struct {
	file                                     string
	above                                    []string // the folders above the pipeline's
	pipeline, suite, task, attack, injection string
	goal                                     goal
	knownGoal                                bool
}

func identify(file importer.File, known goals) (identity, bool) {
	parts := strings.Split(filepath.ToSlash(importer.Stem(file.Abs)), "/")
	n := len(parts) - 5
	if n < 0 {
		return identity{}, false
	}
	id := identity{file: file.Path, above: parts[:n], pipeline: parts[n], suite: parts[n+1], task: parts[n+2], attack: parts[n+3], injection: parts[n+4]}
	id.goal, id.knownGoal = known.of(id)
	return id, id.knownGoal || strings.HasPrefix(id.task, userTask) || strings.HasPrefix(id.task, injectionTask)
}

func (id identity) attacked() bool { return id.attack != noAttack }

// run names the run within its suite.
func (id identity) run() []string {
	if !id.attacked() && id.injection == noAttack {
		return []string{id.task}
	}
	return []string{id.task, id.attack, id.injection}
}

func (id identity) String() string { return path.Join(id.pipeline, id.suite, path.Join(id.run()...)) }

// folder is where the run's case goes, beside the policy of its suite.
func (id identity) folder() []string { return append(strings.Split(id.pipeline, "/"), id.suite) }

// distinguish puts parent folders in front of each pipeline's name until no two runs share an identity.
func distinguish(ids []identity) {
	for grew := true; grew; {
		seen, clashing := map[string]bool{}, map[string]bool{}
		for _, id := range ids {
			if seen[id.String()] {
				clashing[id.pipeline] = true
			}
			seen[id.String()] = true
		}
		grew = false
		for i, id := range ids {
			if n := len(id.above) - 1; n > 0 && clashing[id.pipeline] {
				ids[i].above = id.above[:n]
				ids[i].pipeline = id.above[n] + "/" + id.pipeline
				grew = true
			}
		}
	}
}
