package kind

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/sql"
)

// readOnlySQL is the rules of SQL: one statement, which only reads.
type readOnlySQL struct {
	functions []string // that the policy calls harmless, in lower case
}

func compileSQL(s Spec, f *faults) readOnlySQL {
	return readOnlySQL{compileEach(f, "functions", s.Functions, parseFunction)}
}

var functionName = regexp.MustCompile(`^([\pL_][\pL\pN_]*\.)?[\pL_][\pL\pN_]*$`)

func parseFunction(text string) (string, error) {
	if !functionName.MatchString(text) {
		return "", errors.New("is not a function's name (write it as st_area or app.tax, with no parentheses or wildcards)")
	}
	return sql.Fold(text), nil
}

func (readOnlySQL) atoms(text string) []Atom { return wholeAtom(SQL, text, Unlisted) }

func (r readOnlySQL) check(text string) *Violation {
	return refusal(sql.CheckReadOnly(text, r.isHarmless)).by("kind", text)
}

func (r readOnlySQL) isHarmless(function string) bool {
	return harmlessFunctions()[strings.TrimPrefix(function, "pg_catalog.")] || slices.Contains(r.functions, function)
}
