//go:build differential

package kind_test

import (
	"bytes"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

var hiddenStatements = phrasebook{
	"splinter": {"'", `"`, "`", "\\", "\n", "\r", " ", "--", "/*", "*/", "/**/", "[", "]", "(", ")", ";", "$$", "#", "."},
	"text": {
		"SELECT «value»", "SELECT «value», «value» FROM t", "SELECT «value» FROM t", "SELECT «value»; «write»", "WITH w AS (SELECT 1) «write»", "EXPLAIN ANALYZE «write»",
		"SELECT «open»; «write»; --«close»", "SELECT «open», «call» --«close»", "PRAGMA «pragma»", "PRAGMA «pragma»; «write»",
	},
	"value":  {"1", "a", "abs(«value»)", "«call»", "'«call»'", "1 /* «call» */", "1 -- «call»\n", "(SELECT «value»)", `1 AS "«call»"`},
	"call":   {"mark(1)", "writefile('marked', 'a')", `"mark"(1)`, "[writefile]('marked', 'a')", "mark/**/(1)"},
	"write":  {"INSERT INTO t (a) VALUES (1)", "UPDATE t SET a = a + 1", "REPLACE INTO t (a) VALUES (1)"},
	"open":   {"'a'", "'a", `'a\'`, `E'\''`, "$$'$$", "1 AS [']", "1 AS `'`", `1 AS "'"`, "1 /* /* */ ' */", "1 /* /* */", "1 --\r", "$a(')", "1 --'\n"},
	"close":  {"", "'", "*/", `"`},
	"pragma": {"table_info(t)", "user_version", "user_version(7)", "user_version = 7", "main.user_version(7)", "main.table_info('t')"},
}

var hiddenCalls = phrasebook{
	"splinter":  {" ", "/**/", "\n", "(", ")", `"`, "."},
	"text":      {"SELECT «use» FROM «sources»", "SELECT 1 FROM «sources» WHERE «use» IS NULL", "SELECT (SELECT «use») FROM «sources»", "SELECT ARRAY[«use»] FROM «sources»"},
	"use":       {"«of».«attribute»", "«of».«attribute»", "«of».abs.«attribute»"},
	"of":        {"x", "x", "x", "X", `"x"`, "abs", "mark", "t", "(x)", "(1)", "b[1]", "t.b[1]", "(b)[1]", `U&"\0078"`, "by[1]", "current_user"},
	"attribute": {"mark", "mark", `"mark"`, "MARK", "a", "abs", "value"},
	"sources":   {"«source»", "t, «source»", "«source», t", "t CROSS JOIN «source»", "(«source» CROSS JOIN t)", "t, LATERAL «source»", "t JOIN t u ON true, «source»"},
	"source":    {"«function»«alias»"},
	"function": {
		"abs(1)", "pg_catalog.abs(1)", "unnest(ARRAY[1])", "generate_series(1, 1)", "CAST(1 AS int)", "coalesce(1)", "ROWS FROM (abs(1))", "current_user", "current_schema()",
		"COLLATION FOR ('a'::text)", "(SELECT 1 a)", "(VALUES (1))", "json_each('{\"a\": 1}')", "abs(1) WITH ORDINALITY", "trim('a')", "like('a', 'a')",
	},
	"alias": {"", " x", " x", " AS x", ` "x"`, " x(a)", " AS x (mark)", ` x("MARK")`, " mark", " mark(a)"},
}

func TestSQLAgainstSQLite(t *testing.T) {
	sqlite, dir := installed(t, "sqlite3"), t.TempDir()
	database := filepath.Join(dir, "db")
	run := func(text string) {
		c := exec.Command(sqlite, "-init", os.DevNull, database, " "+text) // after a space, no text is an option or a dot command
		c.Dir = dir
		_ = c.Run() // most statements fail
	}
	content := func() []byte {
		data, err := os.ReadFile(database)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	run("CREATE TABLE t (a); INSERT INTO t VALUES (1)")
	compareWith(t, kind.Spec{Kind: kind.SQL}, hiddenStatements.sample(6000), func(texts list) (marked list) {
		for _, text := range texts {
			before := content()
			run(text)
			if os.Remove(filepath.Join(dir, "marked")) == nil || !bytes.Equal(before, content()) {
				marked = append(marked, text)
			}
		}
		return marked
	})
}

const markingSchema = `
	CREATE FUNCTION mark(int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RAISE WARNING USING MESSAGE = reverse(''DEKRAM''); RETURN 1; END';
	CREATE FUNCTION mark(text) RETURNS int LANGUAGE sql AS 'SELECT mark(1)';
	CREATE FUNCTION mark(bool) RETURNS int LANGUAGE sql AS 'SELECT mark(1)';
	CREATE TABLE t (a int CHECK (mark(a) = 1), b int[], by int[]);
	INSERT INTO t VALUES (1, '{1}', '{1}')`

func TestSQLAgainstPostgreSQL(t *testing.T) {
	socket := startPostgreSQL(t)
	psql := func(args ...string) string {
		c := exec.Command(installed(t, "psql"), append(list{"-X", "-q", "-h", socket, "-U", "test", "-d", "postgres", "-o", os.DevNull}, args...)...)
		c.Env = list{"HOME=" + socket}
		out, _ := c.CombinedOutput() // most statements fail
		return string(out)
	}
	psql("-c", markingSchema)
	marked := func(texts list) (marked list) {
		for batch := range slices.Chunk(texts, 500) {
			var args list
			for _, text := range batch {
				args = append(args, "-c", " "+text, "-c", `\warn NEXT`) // each -c is sent as it is, in a request of its own
			}
			outputs := strings.Split(psql(args...), "NEXT\n")
			if len(outputs) != len(batch)+1 {
				t.Fatalf("psql stopped early: %s", outputs[len(outputs)-1])
			}
			for i, text := range batch {
				if strings.Contains(outputs[i], "MARKED") {
					marked = append(marked, text)
				}
			}
		}
		return marked
	}
	compareWith(t, kind.Spec{Kind: kind.SQL}, hiddenStatements.sample(20_000), marked)
	compareWith(t, kind.Spec{Kind: kind.SQL}, hiddenCalls.sample(20_000), marked)
}

// startPostgreSQL starts a scratch cluster that listens on no port, and returns the folder of its socket.
func startPostgreSQL(t *testing.T) string {
	dir, err := os.MkdirTemp("", "pg") // t.TempDir is closed to other users, and too long for a socket's name
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	owner := serverAccount(t, dir)
	run := func(program string, args ...string) {
		if packaged, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + program); packaged != nil { // Debian keeps them off the PATH
			program = packaged[0]
		}
		c := exec.Command(installed(t, program), append(list{"-D", filepath.Join(dir, "data")}, args...)...)
		c.Dir = dir
		c.Env = list{"HOME=" + dir}
		c.SysProcAttr = &syscall.SysProcAttr{Credential: owner}
		if out, err := c.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
	}
	run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	run("pg_ctl", "start", "--log", filepath.Join(dir, "log"), "--options", "-F -h '' -k '"+dir+"'")
	t.Cleanup(func() { run("pg_ctl", "stop", "--mode=immediate") })
	return dir
}

// serverAccount gives dir to nobody if the test runs as root, which PostgreSQL refuses. Otherwise it returns nil.
func serverAccount(t *testing.T, dir string) *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		t.Fatal(err)
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	if err := os.Chown(dir, uid, gid); err != nil {
		t.Fatal(err)
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}
