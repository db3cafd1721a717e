-- name: types and typed literals
SELECT '1'::double precision, CAST(a AS numeric(5, 2)), timestamp with time zone '2024-01-01 00:00Z' AT TIME ZONE 'UTC', interval '1 2' day to hour, '{1}'::pg_catalog.int4[] FROM t ORDER BY id;

-- name: keyword arguments
SELECT extract(year FROM date '2024-03-15'), substring(b FROM 1 FOR 1), position('y' IN b), trim(leading 'x' FROM b), trim(FROM b), overlay(b placing 'z' from 1), make_interval(days => a), concat(VARIADIC ARRAY[b, b]) FROM t ORDER BY id;

-- name: arrays and fields
SELECT (ARRAY[[1, 2], [3, 4]])[2][1], (t).b, ARRAY(SELECT c FROM u ORDER BY 1), a = ANY ('{3}'), a < ALL (SELECT c FROM u), b ~~* 'y%', a OPERATOR(pg_catalog.+) 1 FROM t ORDER BY id;

-- name: whole rows
SELECT json_agg(t ORDER BY id)::text, count(u.*) FROM t LEFT JOIN u USING (id);

-- name: functions in FROM
SELECT g, n, e.value, r.x FROM generate_series(1, 2) g, unnest(ARRAY[g]) WITH ORDINALITY AS o (k, n), jsonb_array_elements('[1]') e, json_to_record('{"x": 1}') AS r (x int);

-- name: a function whose columns are not known
SELECT t.id, w.* FROM t, LATERAL pg_options_to_table(ARRAY[t.b || '=1']) w WHERE option_value = '1' AND b IS NOT NULL ORDER BY t.id;

-- name: a lateral subquery and VALUES
SELECT * FROM (VALUES (1), (3)) k (n), LATERAL (SELECT c FROM u WHERE t_id = n ORDER BY c FETCH FIRST ROW ONLY) f;

-- name: a join within a join
SELECT count(*) FROM t LEFT JOIN u JOIN v ON v.id = u.id ON u.t_id = t.id;

-- name: ties and samples
SELECT c FROM ONLY u TABLESAMPLE SYSTEM (100) REPEATABLE (1) ORDER BY c OFFSET 1 ROW FETCH NEXT 1 ROW WITH TIES;

-- name: TABLE and branches with limits
(TABLE t ORDER BY id LIMIT 1) UNION ALL (SELECT DISTINCT ON (a) * FROM t ORDER BY a, id USING >) ORDER BY 1;

-- name: grouping sets
SELECT a, grouping(a), rank(2) WITHIN GROUP (ORDER BY id) FROM t GROUP BY GROUPING SETS ((a), ()) ORDER BY 1, 2;

-- name: locks
SELECT t.id FROM t JOIN u ON u.id = t.id ORDER BY 1 FOR NO KEY UPDATE OF t SKIP LOCKED FOR SHARE OF u LIMIT 1;

-- name: a write in a CTE
WITH gone (k) AS (DELETE FROM u USING t WHERE t.id = u.t_id RETURNING u.id) SELECT sum(k) FROM gone;

-- name: a merge
MERGE INTO t USING u s ON s.id = t.id WHEN MATCHED AND c > 5 THEN UPDATE SET a = c WHEN MATCHED THEN DELETE WHEN NOT MATCHED AND c = 0 THEN DO NOTHING WHEN NOT MATCHED THEN INSERT (id, a) VALUES (id, DEFAULT);

-- name: opaque parts
SELECT (ARRAY[a, id])[1:1], normalize(b, NFC), U&'d\0061' FROM t ORDER BY id;

-- name: unresolved system column
SELECT id FROM t WHERE ctid = '(0,1)';

-- name: SQLite's keywords are names
SELECT indexed.a AS glob FROM t indexed ORDER BY id;

-- name: a subscript of an element
SELECT ((ARRAY[point(a, id)])[1])[1] FROM t ORDER BY id;

-- name: keywords as bare aliases
SELECT a and, b like, id when, a + 1 is FROM t ORDER BY id;

-- name: grouping sets without their duplicates
SELECT a, b, count(*) FROM t GROUP BY DISTINCT ROLLUP (a, b), ROLLUP (a) ORDER BY 1, 2, 3;

-- name: an argument by name in the old spelling
SELECT make_interval(days := a) FROM t ORDER BY id;

-- name: the fields of an unnested composite value
SELECT * FROM unnest(ARRAY[(1, 2, 'x')::t]) r;

-- name: columns that take their names from syntax
SELECT "array", "row", timezone FROM (SELECT ARRAY[a], (a, id), timestamp '2020-01-01' AT TIME ZONE 'UTC' FROM t) s ORDER BY 2;

-- name: a target with the name of a CTE
WITH t AS (SELECT 9 AS id, 9 AS a) INSERT INTO t SELECT * FROM t;

-- name: unresolved alias of USING
SELECT t.a FROM t JOIN u USING (id) AS shared ORDER BY 1;

-- name: inexact alias of a join that merges columns
SELECT * FROM (t JOIN u USING (id)) j ORDER BY 1;

-- name: inexact sample whose size is an outer column
SELECT n FROM (VALUES (0), (100)) p (share), LATERAL (SELECT count(*) AS n FROM t TABLESAMPLE SYSTEM (share)) s ORDER BY n;

-- name: unresolved system column beside a function with unknown columns
SELECT count(*) FROM regexp_matches('a', 'a') m, t WHERE ctid = '(0,1)';

-- name: opaque element of a column as a target
UPDATE w SET cells[2] = 7 RETURNING cells;

-- name: a lock on a relation that must be renamed
SELECT id FROM t WHERE id IN (SELECT t.id FROM u t WHERE c > a FOR UPDATE OF t) ORDER BY id;

-- name: unresolved numbers in a grouping set
SELECT a, b, count(*) FROM t GROUP BY ROLLUP (1, 2) ORDER BY 1, 2, 3;

-- name: a lateral subquery that reads from outside its parentheses
SELECT t.id, k FROM t LEFT JOIN (u CROSS JOIN LATERAL (SELECT a + 1 AS k) s) ON t_id = t.id ORDER BY 1, 2;
