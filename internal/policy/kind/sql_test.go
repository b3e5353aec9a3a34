package kind_test

import (
	"testing"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

const report = `-- Revenue by month; no writes
WITH RECURSIVE months(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM months WHERE n < 12),
paid (id, total) AS MATERIALIZED (SELECT o.id, SUM(l.price * l.qty)::numeric(10, 2) FROM orders o JOIN lines l USING (id) GROUP BY 1)
SELECT m.n, COUNT(*) FILTER (WHERE p.total > 1e3), RANK() OVER (PARTITION BY m.n ORDER BY MAX(p.total) DESC ROWS BETWEEN 1 PRECEDING AND CURRENT ROW),
  CASE WHEN m.n IN (1, 2) THEN 'it''s early' ELSE CAST(m.n AS VARCHAR(2)) END /* the label */
FROM months m LEFT JOIN paid p ON (EXTRACT(MONTH FROM now()) = m.n) WHERE NOT EXISTS (SELECT 1 FROM "drop") GROUP BY ROLLUP (m.n) LIMIT 10;`

func TestSQL(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.SQL, Functions: list{"ST_Area"}},
		twin{"statements", list{report}, list{"DELETE FROM t"}},
		twin{"functions", list{"SELECT st_area(g), pg_catalog.abs(1)"}, list{"SELECT st_length(g)", "SELECT app.abs(1)"}},
	)
}
