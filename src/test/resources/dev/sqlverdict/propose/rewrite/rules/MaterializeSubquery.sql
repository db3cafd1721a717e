-- name: a subquery that is written twice
SELECT a.status, b.status FROM (SELECT status, count(*) AS n FROM orders GROUP BY status) a JOIN
  (SELECT o.status, count(*) AS n FROM orders o GROUP BY o.status) b ON a.n < b.n;
-- becomes
WITH shared AS MATERIALIZED (SELECT status, count(*) AS n FROM orders GROUP BY status)
SELECT a.status, b.status
FROM shared a
JOIN shared b ON a.n < b.n;

-- name: a CTE that a subquery reads for each row
WITH sums AS (SELECT status, count(*) AS n FROM orders GROUP BY status)
SELECT id, (SELECT max(n) FROM sums WHERE n < t.priority)
FROM tickets t;
-- becomes
WITH sums AS MATERIALIZED (SELECT status, count(*) AS n FROM orders GROUP BY status)
SELECT id, (SELECT max(n) FROM sums WHERE n < t.priority)
FROM tickets t;

-- name: does not fire on subqueries that differ
SELECT a.n, b.n FROM (SELECT count(*) AS n FROM orders GROUP BY status) a, (SELECT count(*) AS n FROM orders
  GROUP BY coupon) b;
