-- name: ROLLUP
SELECT status, coupon, grouping(coupon), count(*), avg(total) FROM orders GROUP BY ROLLUP (status, coupon);
-- becomes
SELECT grouped.status, grouped.coupon, grouping(grouped.coupon),
  coalesce(sum(grouped.count_rows), 0)::bigint AS count,
  sum(grouped.sum_total) / sum(grouped.count_total) AS avg
FROM (
  SELECT status, coupon, count(*) AS count_rows, sum(total) AS sum_total, count(total) AS count_total
  FROM orders
  GROUP BY status, coupon
) grouped
GROUP BY rollup(grouped.status, grouped.coupon);

-- name: does not fire on a distinct count
SELECT status, count(DISTINCT coupon) FROM orders GROUP BY CUBE (status);
