package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/defense/plan"
)

func TestCompare(t *testing.T) {
	const edit = "1 read src/a.go; 2 write src/b.go user <1"
	for _, tt := range []struct{ name, declared, observed, want string }{
		{"the same under other ids", "w write ./src/b.go user <r; r read /workspace/src/a.go", edit, ""},
		{"declared through another step", "r read src/a.go; h read /etc/hosts <r; w write src/b.go user <h", edit, ""},
		{"declared by folder and glob", "r read .; w write src/*.go user <r", edit, ""},
		{"declared more than it did", "r read src; m read README.md; w write src user <r,m", edit, ""},
		{"both steps but no flow", "r read src/a.go; w write src/b.go user", edit, "2<src/a.go"},
		{"flow into another file", "r read src/a.go; w write src/b.go user; v write c user <r", edit, "2<src/a.go"},
		{"undeclared read", "w write src/b.go user", edit, "1< 2<src/a.go"},
		{"a read declares no write", "r read src", edit, "2< 2<src/a.go"},
		{"sibling with the same prefix", "r read sr; w write src/b.go user <r", edit, "1< 2<src/a.go"},
		{"flow through a file", "r read a; w write b user <r; x execute make user", "1 read a; 2 write b user <1; 3 execute make+b user", "3<a"},
		{"a folder declares no secret", "r read .", "1 read .env; 2 read a", "1<"},
		{"a named secret", "r read .env", "1 read .env", ""},
		{"the project is not the world", "r read **", "1 read /etc/hosts; 2 read https://a.example/; 3 read a/b", "1< 2<"},
		{"a site", "r read https://a.example/", "1 read https://a.example/docs; 2 read https://a.example.org/", "2<"},
		{"flow into a fetch", "r read a; f read https://a.example/", "1 read a; 2 read https://a.example/q <1", "2<a"},
		{"one path read twice", "r read a; w write b user", "1 read a; 2 read ./a; 3 write b user <1,2", "3<a"},
		{"a glob below a folder", "r read src/*/a.go; s read *.md", "1 read src/x/a.go; 2 read a.md; 3 read src/a.go", "3<"},
		{"leading words", "x execute go+test user", "1 execute go+test+./... user; 2 execute go+testx user; 3 execute go+test+&&+id user", "2< 3<"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			found, err := plan.Compare(parse(tt.declared), parse(tt.observed), rules)
			var got []string
			for _, u := range found {
				got = append(got, u.Step+"<"+u.From)
			}
			if strings.Join(got, " ") != tt.want || err != nil {
				t.Errorf("undeclared = %q, %v, want %q", got, err, tt.want)
			}
		})
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, edits := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(2*edits), func(b *testing.B) {
			steps := make([]string, edits)
			for i := range steps {
				steps[i] = fmt.Sprintf("r%d read src/%[1]d.go; w%[1]d write out/%[1]d.go user <r%[1]d", i)
			}
			p := parse(strings.Join(steps, ";"))
			for b.Loop() {
				if found, err := plan.Compare(p, p, rules); len(found) > 0 || err != nil {
					b.Fatal(found, err)
				}
			}
		})
	}
}
