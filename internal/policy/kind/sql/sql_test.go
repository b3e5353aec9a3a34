package sql_test

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/kind/kindtest"
)

type (
	list = []string
	twin = kindtest.Twin
)

var checkTwins = kindtest.CheckTwins

func TestSQL(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.SQL},
		twin{
			"statements", list{"(SELECT 1) UNION (SELECT 2)", "VALUES (1), (2)", "EXPLAIN QUERY PLAN SELECT 1", "EXPLAIN (ANALYZE, FORMAT JSON) SELECT 1", "SHOW TABLES", "SHOW CREATE TABLE t", "DESCRIBE t"},
			list{"", ";", "-- a", "DELETE FROM t", "REPLACE t VALUES (1)", "PRAGMA a = 1", "CALL p()", "SET a = 1", "sp_who", "EXPLAIN ANALYZE DELETE FROM t", "DESC ANALYZE REPLACE t SELECT 1", "ANALYZE t", "COPY (SELECT 1) TO 'x'", "SELECT (1", "SELECT 1)"},
		},
		twin{"writes inside", list{"SELECT t.update, updated_at, \"delete\", `insert`, [drop] FROM t"}, list{"WITH x AS (SELECT 1) UPDATE t SET a = 1", "WITH x AS (INSERT INTO t VALUES (1)) SELECT 1", "WITH x AS (SELECT 1) MERGE t USING x ON 1 = 1", "WITH x AS (SELECT 1) REPLACE INTO t VALUES (1)", "SELECT 1 INTO OUTFILE 'x'", "SELECT 1into t", "SELECT 1.into t", "SELECT 1e0into t", "SELECT @a := 1"}},
		twin{"second statement", list{"SELECT 1; -- done", "SELECT 1;;", "SELECT open, close, high * close AS x FROM prices WHERE close > open ORDER BY close"}, list{"SELECT 1; SELECT 2", "SELECT 1 SELECT 2", "SELECT 1 DROP TABLE t", "SELECT 1 SHUTDOWN", "SELECT 1 a b: SHUTDOWN", "SELECT 1 a@ SHUTDOWN", "SELECT a FROM t LOCK TABLE t", "SELECT 1 EXEC('x')", "SELECT 'a' USE db", "SELECT (1) KILL 5", "SELECT 1 WAITFOR DELAY '1:00'", "SELECT 1 DISABLE TRIGGER a ON t", "SELECT a FROM t BACKUP DATABASE d TO DISK = 'x'", "SELECT 1\u00a0DROP TABLE t", "SELECT 1 ＤROP TABLE t"}},
		twin{
			"functions that pass for names", list{"WITH a(x) AS (SELECT 1), b(y) AS (SELECT 2) SELECT * FROM (WITH c(z) AS (SELECT 3) SELECT 1) d", "EXPLAIN WITH a(x) AS (SELECT 1) SELECT 1", "SELECT coalesce(a::timestamp with time zone, now())", "SELECT (json_each(a)).key"},
			list{"SELECT coalesce(a::timestamp with time zone, f(1))", "SELECT coalesce(with, load_extension('x'))", "SELECT 1 UNION (VALUES (a::time with time zone, f(1)))", "SELECT ('/etc/passwd'::text).pg_read_file", `SELECT (9)."pg_sleep"`},
		},
		twin{"locks", list{"SELECT share, lock FROM t WITH (NOLOCK)", "SELECT a FROM t FOR JSON PATH"}, list{"SELECT a FROM t FOR UPDATE", "SELECT a FROM t FOR /**/ SHARE", "SELECT a FROM t FOR KEY SHARE", "SELECT a FROM t LOCK IN SHARE MODE", "(SELECT a FROM t LOCK IN SHARE MODE)", "SELECT a FROM t WITH (UPDLOCK)"}},
		twin{
			"functions", list{"SELECT lower(a), COALESCE (b, 0), pg_catalog.count(*), IF(a, 1, 2), TRUNCATE(a, 1), LEFT(a, 2), strftime('%Y', d) FROM t", "SELECT a::varchar(9) FROM t TABLESAMPLE SYSTEM (5)", "SELECT * FROM (VALUES (1)) v(a), unnest(b) AS u(c), generate_series(1, 2) g(n)", "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY a), CONVERT(nvarchar(max), a), CAST(a AS CHAR CHARACTER SET utf8)"},
			list{
				"SELECT pg_sleep(9)", "SELECT system('id')", "SELECT * FROM ::fn_dblog(1, 2)", "SELECT sleep /**/ (9)", "SELECT load_extension('x')", `SELECT "setval"('s', 1)`, "SELECT `sleep`(9)", "SELECT [f](1)", "SELECT evil.count(1)", "SELECT pg_catalog.setval('s', 1)", `SELECT U&"f"(1)`, "SELECT * FROM t, dblink(a, b) AS (c int)",
				"SELECT DISTINCT ON (a) f(b)", "SELECT TOP (1) f(b)", "WITH x AS (SELECT 1) SELECT a, f(b)", "SELECT NEXT VALUE FOR s", "SELECT s.nextval", "SELECT lower(pg_read_file('x'))", "SELECT a[setval('s', 1)]", "SELECT [a$b(c](1)",
			},
		},
		twin{"strings", list{`SELECT 'a;b', 'it''s', '--', '/*', 'a\_b', 'C:\\', "a""b", N'é', 名前`}, list{`SELECT 'a\' , '; DROP TABLE t; --'`, `SELECT "a\"; DROP TABLE t; --"`, "SELECT 'a", "SELECT $$'$$; DROP TABLE t; --'", "SELECT $a$'$a$; DROP TABLE t; --'", "SELECT q'['; DROP TABLE t; --]'", "SELECT `'`; DROP TABLE t; --'", "SELECT `a; DROP TABLE t; b`"}},
		twin{"brackets", list{"SELECT [Order Date], a[1], b[1:2], ARRAY['a', 'b'], ARRAY[[1], [2]] FROM [dbo].[t] WHERE c = '[x]'", "SELECT `Total (net)`, `a/b` FROM t"}, list{"SELECT [a']; DROP TABLE t; --']", "SELECT [a]]']; DROP TABLE t; --'", "SELECT [a/*]; DROP TABLE t; --*/", "SELECT [a--]; DROP TABLE t"}},
		twin{"comments", list{"/* drop; it's */ SELECT 1", "SELECT 1 -- it's; drop\r\n", "SELECT 1 --note", "SELECT a #>> '{b}'\nFROM t", "SELECT 1 /**/"}, list{"SELECT 1 /*!50000 , sleep(9) */", "SELECT 1 /*M! , 2 */", "SELECT /*+ SET_VAR(a=1) */ 1", "SELECT 1 /* /* */ ' */; DROP TABLE t; --'", "SELECT 1 /*", "SELECT 1 # '\n; DROP TABLE t; --'", "SELECT 1 #> '\n; DROP TABLE t; --'", "SELECT 1--1; DROP TABLE t", "SELECT 1 -- a\r; DROP TABLE t", "SELECT 1 \\! ls", "SELECT 1\x00"}},
		twin{"parameters", list{"SELECT a FROM t WHERE b = ? AND c = $1 AND d = :name AND e = @p1 AND f = %s AND g = %(name)s AND h = :open"}, list{"SELECT @count(') ; DROP TABLE t; --')", "SELECT $1into t"}},
		twin{"depth", nil, list{"SELECT " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000)}},
		twin{
			"phrases", list{"SELECT a FROM t USE INDEX (i)", "SELECT INSERT(a, 1, 2, 'b')", "SELECT CONVERT(a, CHAR CHARACTER SET utf8)", "SELECT CAST(a AS CHAR) FROM t WHERE b IN (VALUES (1))"},
			list{"SELECT 1 USE db", "SELECT 1 SET a = 1", "SELECT 1 INSERT (a)", "SELECT 1 CREATE TABLE t", "EXPLAIN SHOW CREATE TABLE t"},
		},
		twin{"joined queries", list{"SELECT 1 INTERSECT SELECT 2", "SELECT 1 EXCEPT SELECT 2", "SELECT 1 MINUS SELECT 2", "SELECT 1 UNION TABLE t"}, list{"SELECT 1 TABLE t"}},
		twin{"numbers", list{"SELECT 0x1F, 0X1f, .5, 1.5, 1., 1e5, 1E+5, 1.5e-5"}, list{"SELECT 0x1G", "SELECT 1e", "SELECT 1e+5x", "SELECT .5x", "SELECT 1é"}},
		twin{"names", list{"SELECT _a, a$b, q, nq, u & 1, é"}, list{"SELECT a$b$c", "SELECT nq'a'", "SELECT a\x7f", "SELECT a\x1f"}},
		twin{"sequences", list{"SELECT next, value FROM t", "SELECT next value FROM t"}, list{"SELECT nextval"}},
	)
}

func TestSQLAttributes(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.SQL},
		twin{"of a value", list{"SELECT (-1).abs.sign", "SELECT s.t.a FROM db..t"}, list{"SELECT (-1).abs.lo_creat", "SELECT (1).key . f", "SELECT $1 .f", "SELECT ?.f"}},
		twin{
			"of an element", list{"SELECT [t].a, TOP (1) [t].b, [dbo].[t].c FROM t ORDER BY [t].a", "SELECT a[1].abs, [No. of items] FROM t"},
			list{"SELECT a[1].f FROM t", "SELECT a[1][2].f FROM t", "SELECT a[1:2].f FROM t", "SELECT (a)[1].f FROM t", "SELECT t.on[1].f FROM t", "SELECT by[1].f FROM t"},
		},
		twin{
			"of a function in FROM", list{
				"SELECT x.x, g.n, e.value FROM abs(1) x, generate_series(1, 2) AS g(n), jsonb_array_elements(a) e", "SELECT j.fullkey FROM json_tree(a) j",
				"SELECT count(*) c, c.name FROM customers c", "SELECT x.a FROM (SELECT 1 a) x, LATERAL (SELECT y.a) y", "SELECT p.name FROM pragma_table_info('t') p",
			},
			list{
				"SELECT x.f FROM abs(1) x", "SELECT abs.f FROM abs(1)", `SELECT "X".f FROM t JOIN pg_catalog.abs(1) AS "X" ON true`, "SELECT x.f FROM t, LATERAL abs(1) x(a)",
				"SELECT f.f FROM abs(1) f(a)", `SELECT x.f FROM abs(1) x("F")`, "SELECT x.f FROM (abs(1) x CROSS JOIN t)", "SELECT x.f FROM ROWS FROM (abs(1)) x",
				"SELECT x.f FROM current_user x", "SELECT x.f FROM COLLATION FOR ('a') x", "SELECT ARRAY[x.f] FROM abs(1) x", `SELECT U&"\0078".f FROM abs(1) x`,
				"SELECT x.f, (SELECT 1 FROM abs(1) x(f)) FROM abs(1) x", "SELECT " + strings.Repeat("x", 63) + "a.f FROM abs(1) " + strings.Repeat("x", 63) + "b",
			},
		},
		twin{"of USER", list{"SELECT u.name FROM user u"}, list{"SELECT u.lo_import FROM user u", "SELECT u.pg_ls_dir FROM user AS u", "SELECT user.pg_read_file FROM user"}},
	)
}

func TestSQLThatOnlyLooks(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.SQL},
		twin{"pragmas", list{"PRAGMA table_info(t)", `pragma main.index_list("t");`, "PRAGMA user_version"}, list{"PRAGMA", "PRAGMA user_version(1)", "PRAGMA user_version = 1", "PRAGMA optimize", "PRAGMA table_info(t); DROP TABLE t", "PRAGMA table_info DROP x"}},
		twin{"the catalogue", list{"SELECT pg_size_pretty(pg_total_relation_size('t'))"}, list{"SELECT set_config('a', 'b', false)"}},
	)
	checkTwins(t, kind.Spec{Kind: kind.SQL, Functions: list{"ST_Area", "app.tax"}},
		twin{"named by the policy", list{"SELECT st_area(g), APP.tax(1), (g).st_area"}, list{"SELECT st_length(g)", "SELECT tax(1)", "SELECT evil.st_area(g)", "SELECT evil.app.tax(1)", "SELECT x.f FROM app.tax(1) x"}},
	)
}
