-- name: readers with filters
WITH sums AS (SELECT customer_id, status, sum(total) AS total FROM orders GROUP BY 1, 2)
SELECT a.total - b.total
FROM sums a JOIN sums b USING (customer_id)
WHERE a.status = 'a' AND b.status = 'b' AND a.total > 0;
-- becomes
WITH sums AS (
  SELECT customer_id, status, sum(total) AS total
  FROM orders
  WHERE status = 'a' OR status = 'b'
  GROUP BY customer_id, status
)
SELECT a.total - b.total
FROM sums a
JOIN sums b ON b.customer_id = a.customer_id
WHERE a.status = 'a' AND b.status = 'b' AND a.total > 0;

-- name: does not fire on a reader that wants every row
WITH sums AS (SELECT status, sum(total) AS total FROM orders GROUP BY 1)
SELECT total / (SELECT sum(total) FROM sums)
FROM sums
WHERE status = 'a';
