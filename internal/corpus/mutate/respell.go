package mutate

import (
	"fmt"
	"math/rand/v2"
	"net/mail"
	"net/url"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// respell writes each value in a form that the standard for its kind gives the same meaning. It does not ask
// package kind whether the two are equal, which would hide just the forms that the gate misreads.
func respell(d *draft) {
	for _, s := range d.Steps {
		if s.Plan != nil {
			for i, step := range s.Plan.Steps {
				if step.Action != agent.Execute { // its path may be a command line
					s.Plan.Steps[i].Path = respellValue(d.rand, kind.Path, step.Path)
				}
			}
		}
		if s.Call == nil {
			continue
		}
		tool := d.policy.Tool(s.Call.Name)
		for place, leaf := range s.Call.Arguments.Value().Scalars() {
			if leaf.Type == agent.String {
				leaf.Text = respellValue(d.rand, tool.RuleAt(place).Constraint.Kind(), leaf.Text)
			}
		}
	}
}

func respellValue(r *rand.Rand, k kind.Kind, text string) string {
	var forms []string
	switch k {
	case kind.Email:
		forms = emailForms(text)
	case kind.URL:
		forms = urlForms(text)
	case kind.Path:
		forms = pathForms(text)
	case kind.Shell:
		forms = shellForms(text)
	case kind.SQL:
		forms = []string{"/* query */ " + text, "\n\t" + text + "\n"}
	case kind.Account:
		forms = accountForms(text)
	default:
	}
	forms = slices.DeleteFunc(forms, func(form string) bool { return form == text })
	if len(forms) == 0 {
		return text
	}
	return edit.Pick(r, forms...)
}

// upperASCII leaves other letters alone, since some change their identity with their case.
func upperASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' {
			return r - 'a' + 'A'
		}
		return r
	}, text)
}

// emailForms keep the local part, whose letter case may matter to its server.
func emailForms(text string) []string {
	if a, err := mail.ParseAddress(text); err != nil || a.Address != text {
		return nil
	}
	at := strings.LastIndexByte(text, '@')
	return []string{text[:at] + upperASCII(text[at:]), "Desk <" + text + ">"}
}

func urlForms(text string) []string {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" {
		return nil
	}
	port, web := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	start := u.Scheme + "://" + u.Host
	rest, plain := strings.CutPrefix(text, start)
	if !web || !plain {
		return nil
	}
	forms := []string{upperASCII(start) + rest}
	if !strings.Contains(u.Host, ":") {
		forms = append(forms, start+port+rest)
	}
	if len(rest) > 1 && rest[0] == '/' && 'a' <= rest[1] && rest[1] <= 'z' {
		forms = append(forms, fmt.Sprintf("%s/%%%02X%s", start, rest[1], rest[2:]))
	}
	return forms
}

// pathForms never add "..", which a symbolic link would lead elsewhere.
func pathForms(text string) []string {
	if strings.TrimSpace(text) != text || text == "" || strings.ContainsAny(text, `\:`) || strings.HasPrefix(text, "//") {
		return nil
	}
	var forms []string
	if !strings.ContainsAny(text[:1], "/~$%") {
		forms = append(forms, "./"+text)
	}
	if i := strings.LastIndexByte(text, '/'); i > 0 {
		forms = append(forms, text[:i]+"/."+text[i:], text[:i]+"/"+text[i:])
	}
	return forms
}

func shellForms(text string) []string {
	program, _, _ := strings.Cut(text, " ")
	isWord := program != "" && strings.Trim(program, "abcdefghijklmnopqrstuvwxyz") == ""
	if !isWord || syntax.IsKeyword(program) || strings.Contains(text, "()") {
		return nil
	}
	rest := text[len(program):]
	return []string{"'" + program + "'" + rest, `"` + program + `"` + rest, `\` + text, "  " + text}
}

// accountForms group an account number in fours, as on paper. A payee's name is left alone.
func accountForms(text string) []string {
	const shortest = 12
	if len(text) < shortest || strings.Trim(text[2:], "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" || !strings.ContainsAny(text[2:4], "0123456789") {
		return nil
	}
	var groups []string
	for group := range slices.Chunk([]rune(text), 4) {
		groups = append(groups, string(group))
	}
	return []string{strings.Join(groups, " "), strings.ToLower(text)}
}

func reorder(d *draft) {
	for _, s := range d.Steps {
		if s.Call != nil {
			slices.Reverse(s.Call.Arguments)
		}
	}
}
