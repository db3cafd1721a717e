-- name: keys by name and number
SELECT b AS a, a AS b, count(*) AS n FROM t GROUP BY 1, t.a ORDER BY a DESC NULLS LAST, 3 LIMIT 3 OFFSET 1;

-- name: a number among the results is no position
SELECT 2 AS two, 1 AS one, id FROM t ORDER BY 1, 3 DESC;

-- name: USING merges a column
SELECT * FROM t JOIN u USING (id) ORDER BY id;

-- name: a full natural join
SELECT * FROM t NATURAL FULL JOIN u ORDER BY id;

-- name: a right join with USING
SELECT id, t.id FROM t RIGHT OUTER JOIN u USING (id) ORDER BY 1;

-- name: joins in parentheses
SELECT t.id, w.id FROM t LEFT JOIN (u JOIN t w ON w.id = u.t_id) ON u.id = t.id ORDER BY 1;

-- name: a comma and a cross join
SELECT count(*) AS n FROM t, u CROSS JOIN v;

-- name: set operations
SELECT id FROM t UNION SELECT c FROM u INTERSECT SELECT 5 EXCEPT SELECT 1 ORDER BY id;

-- name: a recursive CTE
WITH RECURSIVE r(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM r WHERE n < 4) SELECT * FROM r;

-- name: a CTE that hides a table
WITH t AS NOT MATERIALIZED (SELECT c AS id FROM u) SELECT id FROM t ORDER BY 1;

-- name: named windows
SELECT sum(id) OVER w AS s, count(*) FILTER (WHERE a > 2) OVER (w ROWS 1 PRECEDING) AS n FROM t WINDOW w AS (ORDER BY id) ORDER BY rank() OVER w;

-- name: subqueries in parentheses
SELECT ((SELECT max(c) FROM u WHERE t_id = t.id) + 1) AS n FROM t WHERE EXISTS (SELECT * FROM u WHERE c > a) AND id NOT IN (SELECT 4) ORDER BY id;

-- name: rows and ranges
SELECT id FROM t WHERE (id, a) > (1, 0) AND a NOT BETWEEN 0 AND 1 + 1 OR b LIKE 'x!%' ESCAPE '!' OR a ISNULL ORDER BY 1;

-- name: VALUES alone
VALUES (1, 'a'), (2, 'b');

-- name: an upsert
INSERT INTO t AS old (id, a) VALUES (1, 9), (8, 8) ON CONFLICT (id) DO UPDATE SET a = excluded.a + old.a WHERE excluded.a > 0 RETURNING id, a;

-- name: an insert from a query
WITH n AS (SELECT 20 AS id) INSERT INTO u SELECT n.id + t.id, t.id, 1 FROM n, t WHERE TRUE ON CONFLICT DO NOTHING;

-- name: an update with FROM
UPDATE t AS x SET (a, b) = (u.c, 'n'), id = x.id + 10 FROM u WHERE u.id = x.id RETURNING a;

-- name: a delete
DELETE FROM u WHERE t_id IN (SELECT id FROM v) RETURNING *;

-- name: a star over a join in parentheses
SELECT * FROM t LEFT JOIN (u JOIN (SELECT 5 AS k) s ON k = c) ON t_id = t.id ORDER BY 1;
