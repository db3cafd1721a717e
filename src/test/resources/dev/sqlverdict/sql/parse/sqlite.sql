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

-- name: unresolved row number
SELECT rowid FROM t;
