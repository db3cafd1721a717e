-- name: operators group as the server groups them
SELECT 1 - (2 - 3), 2 * (3 + 4), - -1, -2 ^ 2, (-2)::text, 'a' || 1 + 2, 2 ^ (3 ^ 2), 1 = 1 IS NULL, NOT 1 = 2 AND TRUE, 1 != 2,
       (1 = 1) = (2 = 2), 1 BETWEEN 0 AND 2 AND FALSE, 'a_' LIKE 'a!_' ESCAPE '!', 1 IS NOT DISTINCT FROM 2;
-- name: JSON and arrays
SELECT '{"a": {"b": 1}}'::jsonb -> 'a' ->> 'b' || 'c', (ARRAY[1, 2])[2], 1 = ANY (ARRAY[id, 2]), '{1}'::int[], ARRAY(SELECT 1)
FROM customers;
-- name: functions with syntax of their own
SELECT extract(year FROM placed), substring(status FROM 1 FOR 2), position('a' IN status), trim(status), CAST(total AS numeric(9, 1)),
       make_interval(days => 1), INTERVAL '1' DAY, TIMESTAMP WITH TIME ZONE '2024-01-01', id::double precision, status COLLATE "C"
FROM orders;
-- name: aggregates and windows
SELECT status, percentile_cont(0.5) WITHIN GROUP (ORDER BY total), string_agg(DISTINCT coupon, ',' ORDER BY coupon DESC),
       sum(count(*)) OVER w, count(*) FILTER (WHERE quantity > 1)
FROM orders GROUP BY GROUPING SETS ((status), ()) WINDOW w AS (ORDER BY status NULLS FIRST ROWS 1 PRECEDING);
-- name: a result column that hides a column of FROM
SELECT -id AS id, quantity % 2 AS quantity FROM orders GROUP BY id, 2 ORDER BY id, orders.id + 1 FETCH FIRST 2 ROWS ONLY;
-- name: USING moves its columns to the front
SELECT * FROM orders JOIN tickets USING (customer_id);
-- name: a comma binds more loosely than a join
SELECT c.id, o.id, t.id FROM customers c, orders o RIGHT JOIN tickets t ON t.order_id = o.id;
-- name: a CTE with a table's name, and another with the same
WITH orders AS (SELECT id FROM orders) SELECT * FROM orders, (WITH orders (n) AS (SELECT id + 1 FROM orders) SELECT n FROM orders) o;
-- name: recursion
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 3) SELECT * FROM up;
-- name: INTERSECT binds more tightly than UNION
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3 EXCEPT ALL (SELECT 4 UNION SELECT 1 ORDER BY 1 DESC LIMIT 1);
-- name: rows from functions and lists
SELECT * FROM generate_series(1, 2) g, LATERAL unnest(ARRAY[g]) u (x), (VALUES (1, 'a'), (2, 'b')) v (n, "Order");
-- name: a string that spans lines, in a subquery that is indented
SELECT (SELECT 'a
  b' || E'\'' || $$ ) $$ FROM customers "the customers" WHERE "the customers".id = 1 AND vip IN (TRUE, FALSE)) AS "a ""b""";
-- name: a subquery in FROM reads the outer query, not its neighbour
SELECT (SELECT max(x.n) FROM tickets o, (SELECT o.quantity AS n) x) FROM orders o;
-- name: EXISTS without result columns
SELECT id FROM customers c WHERE EXISTS (SELECT FROM orders WHERE customer_id = c.id);
