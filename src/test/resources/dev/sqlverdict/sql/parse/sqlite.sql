-- name: concatenation binds more tightly than a product
SELECT (a * id) || 1 AS x, a * id || 1 AS y, id||-1 AS z, ~id & 3 << 1 AS w FROM t ORDER BY id;

-- name: other spellings
SELECT [ID], `a` 'x' FROM main.T WHERE a == 3 AND b NOT NULL AND a IS id + 2 AND b NOT GLOB '1*' AND id NOT IN () LIMIT 0, 5;

-- name: aliases in WHERE
SELECT id * 2 AS twice FROM t WHERE twice > 4 ORDER BY -twice;

-- name: a cast does not take its column's name
SELECT CAST(-id AS unsigned big int) FROM t ORDER BY id;

-- name: index hints
SELECT t.id FROM t INDEXED BY t_a, u NOT INDEXED ON u.id = t.id WHERE a = 3;

-- name: a table function
SELECT id2.value FROM t, json_each('[' || t.id || ']') id2 ORDER BY 1;

-- name: recursion without its keyword
WITH r AS (SELECT 1 AS n UNION SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r;

-- name: a replacing insert
REPLACE INTO t VALUES (1, 0, 'r');

-- name: an update that ignores conflicts
UPDATE OR IGNORE t SET id = 2 WHERE id = 1;

-- name: default values
INSERT INTO t DEFAULT VALUES;

-- name: rowid by each of its names
SELECT rowid, t.oid, _ROWID_ FROM t WHERE rowid > 1 ORDER BY rowid DESC;

-- name: rowid of the innermost table
SELECT id FROM t WHERE EXISTS (SELECT 1 FROM u WHERE rowid = t.rowid + 3) ORDER BY 1;

-- name: rowid before an alias of that name
SELECT -id AS oid FROM t WHERE oid > 2 ORDER BY oid;

-- name: rowid in a write
DELETE FROM u WHERE rowid NOT IN (SELECT min(rowid) FROM u GROUP BY c);

-- name: a call is not named after its function
SELECT length(b) FROM (SELECT b, -id AS length FROM t) s ORDER BY length;

-- name: a column that is named by its text
SELECT s."max(a)+1" FROM (SELECT max(a)+1 FROM t) s;

-- name: sorting by a subquery's column that has no name
SELECT * FROM (SELECT -id FROM t) s, u ORDER BY 1, +2;

-- name: sorting by a merged column
SELECT id, c FROM t JOIN u USING (id) ORDER BY 1 DESC;

-- name: the words of a join in any order
SELECT t.id, u.c FROM t OUTER LEFT NATURAL JOIN u LEFT RIGHT JOIN v ON v.id = t.id + 2 ORDER BY 1, 2;

-- name: one table in parentheses
SELECT x.c FROM t JOIN (u) AS x ON x.t_id = t.id ORDER BY 1;

-- name: RETURNING sees only the target
UPDATE t SET a = c FROM u WHERE u.id = t.id RETURNING *, 1;

-- name: a numbered placeholder and a number with underscores
SELECT coalesce(?1, 1_000) FROM t;

-- name: window and over as aliases
SELECT max(a) over FROM t window, u;

-- name: unresolved natural join with a function
SELECT count(*) FROM json_each('[1, 2]') NATURAL JOIN t;

-- name: unresolved join in parentheses that merges columns
SELECT u.* FROM v JOIN (t LEFT JOIN u USING (id)) ON t.id = v.id ORDER BY 1;

-- name: unresolved collation of an alias
SELECT -id AS b FROM t ORDER BY b COLLATE NOCASE;

-- name: inexact sign before the alias of a number
SELECT 2 AS k, a FROM t ORDER BY +k, id DESC;
