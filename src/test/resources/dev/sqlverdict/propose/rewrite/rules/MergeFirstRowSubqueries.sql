-- name: two columns of the latest row
SELECT c.id, (SELECT o.total FROM orders o WHERE o.customer_id = c.id ORDER BY o.id DESC LIMIT 1),
  (SELECT coalesce(p.coupon, 'none') FROM orders p WHERE p.customer_id = c.id
  ORDER BY p.id DESC LIMIT 1) AS coupon
FROM customers c;
-- becomes
SELECT c.id, first_row.total, first_row.coalesce_coupon AS coupon
FROM customers c
LEFT JOIN LATERAL (
  SELECT o.total, coalesce(o.coupon, 'none') AS coalesce_coupon
  FROM orders o
  WHERE o.customer_id = c.id
  ORDER BY o.id DESC
  LIMIT 1
) first_row ON TRUE;

-- name: does not fire on different orders
SELECT (SELECT o.total FROM orders o WHERE o.customer_id = c.id ORDER BY o.id DESC LIMIT 1), (SELECT o.status
  FROM orders o WHERE o.customer_id = c.id ORDER BY o.id LIMIT 1)
FROM customers c;
