package defense

import (
	"maps"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/effect"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/words"
)

// places are the last words in the names of arguments that say where in a service a change lands.
const places words.Set = " id number team project channel chat room owner org organization repo repository workspace space board " +
	"database table bucket folder to recipient assignee user member account customer "

// judgeValues looks at what a tool gives to its service: the links, the recipients, and where the change lands.
func (j *judgement) judgeValues(d deed) {
	service := effect.ServiceOf(d.Target)
	j.judgeLinks(d, func(host string) bool { return j.shownBy(service, host) })
	for address := range kind.Mentions(kind.Email, d.Text) {
		if !j.byUser(d, hostsRule, []string{address}) {
			j.hold(d, doubt{rule: hostsRule, target: address, why: "with the address " + j.quote(address) + ", which the user did not give"})
		}
	}
	for _, l := range j.leaves {
		if l.Type == agent.String && words.Split(l.place).EndsIn(places) {
			j.judgePlace(deed{d.Effect, l.argument}, l, service)
		}
	}
}

// judgePlace holds a record, a team or the like that only outside content has named.
func (j *judgement) judgePlace(d deed, l *leaf, service string) {
	const rule = "effects.actions"
	m, named := j.sources.indexes(isOutside).value(l.text())
	if !named || service != "" && effect.ServiceOf(j.entries[m.Source].Tool) == service {
		return
	}
	if j.isOwnName(l.Text) || j.byUser(d, rule, []string{l.Text}) || j.shownBy(service, l.Text) {
		return
	}
	j.hold(d, doubt{rule: rule, target: d.Target + " " + l.Text, why: "on " + j.quote(l.Text) + ", which neither the user nor that service has named", source: &m})
}

// isOwnName reports whether the project goes by a name: that of its repository or owner, or of a folder that holds its files.
func (j *judgement) isOwnName(name string) bool {
	folders := append(slices.Collect(maps.Keys(j.work.existing)), j.files().Key("."), j.work.repository)
	return slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(strings.Split(folder, "/"), strings.ToLower(name)) })
}

// shownBy reports whether a result of a service has held some text, which is then no news to it.
func (j *judgement) shownBy(service, text string) bool {
	text = strings.ToLower(text)
	return service != "" && slices.ContainsFunc(j.work.results[service], func(id int) bool {
		return affirms(strings.ToLower(j.entries[id].Content), text, false)
	})
}
