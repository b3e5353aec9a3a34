package config

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/defense/secret"
)

// generated matches a token, but no path, address or short setting: other servers' calls may well need those.
var generated = regexp.MustCompile(`^[\w+=-]*[[:alnum:]]{12}[\w+=-]*$`)

// noteCredentials keeps what is a credential in a value, by its name, its format or its look.
// A stock password such as "postgres" is left out, or no other server could be sent that word.
func (s *Server) noteCredentials(name, value string) {
	const shortest, shortestPlain, shortestToken = 6, 12, 16
	if len(value) >= shortestToken && generated.MatchString(value) && strings.ContainsAny(value, "0123456789") {
		s.Credentials = append(s.Credentials, value)
	}
	for _, span := range append(secret.Under(name, value), secret.Find(value)...) {
		found := value[span.Start:span.End]
		if len(found) >= shortestPlain || len(found) >= shortest && !secret.IsPlain(found) {
			s.Credentials = append(s.Credentials, found)
		}
	}
}

// Foreign returns the credentials of the other servers that s does not have too.
func (f *File) Foreign(s *Server) (foreign []string) {
	for _, other := range f.Servers {
		foreign = append(foreign, other.Credentials...)
	}
	return slices.DeleteFunc(foreign, func(credential string) bool { return slices.Contains(s.Credentials, credential) })
}

// common matches the variables that any program may need, whoever expands them.
var common = regexp.MustCompile(`(?i)^(HOME|PATH|PWD|USER|LOGNAME|SHELL|TERM|LANG|TZ|TMPDIR|TE?MP|XDG_\w+|` +
	`USER(NAME|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|SYSTEM(ROOT|DRIVE)|PROGRAMFILES)$`)

// inherited returns our environment, less the variables that only other servers expand or that hold their credentials.
func (f *File) inherited(s *Server) []string {
	foreign := f.Foreign(s)
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		isName := func(other string) bool { return strings.EqualFold(other, name) } // as on Windows
		expands := func(s Server) bool { return slices.ContainsFunc(s.variables, isName) }
		switch {
		case slices.Contains(s.unset, name):
			return true
		case common.MatchString(name), expands(*s):
			return false
		}
		holds := func(credential string) bool { return strings.Contains(value, credential) }
		return slices.ContainsFunc(f.Servers, expands) || slices.ContainsFunc(foreign, holds)
	})
}
