-- 40 wrong and 30 right rewrites, each under its original. The labels are model-labelled: each wrong one was confirmed
-- by a witness, and the right ones are not proved.

-- name: different_not_in_to_not_exists_nullable
SELECT id FROM orders WHERE id NOT IN (SELECT order_id FROM payments);
SELECT o.id FROM orders o WHERE NOT EXISTS (SELECT 1 FROM payments p WHERE p.order_id = o.id);

-- name: different_not_in_to_anti_join_outer_null
SELECT id FROM customers WHERE country NOT IN (SELECT country FROM customers WHERE credit_limit > 1998 AND country IS NOT NULL);
SELECT c.id FROM customers c LEFT JOIN customers r ON r.country = c.country AND r.credit_limit > 1998 WHERE r.id IS NULL;

-- name: different_in_to_join_duplicates
SELECT o.id, o.total_cents FROM orders o WHERE o.id IN (SELECT order_id FROM payments WHERE method = 'card');
SELECT o.id, o.total_cents FROM orders o JOIN payments p ON p.order_id = o.id WHERE p.method = 'card';

-- name: different_exists_to_join_inflates_count
SELECT c.country, count(*) AS n FROM customers c WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.status = 'cancelled') GROUP BY c.country;
SELECT c.country, count(*) AS n FROM customers c JOIN orders o ON o.customer_id = c.id AND o.status = 'cancelled' GROUP BY c.country;

-- name: different_or_to_union_all_overlap
SELECT id FROM orders WHERE customer_id = 17 OR coupon_id = 3;
SELECT id FROM orders WHERE customer_id = 17 UNION ALL SELECT id FROM orders WHERE coupon_id = 3;

-- name: different_or_to_union_drops_duplicates
SELECT status, total_cents FROM orders WHERE customer_id = 7 OR coupon_id = 3;
SELECT status, total_cents FROM orders WHERE customer_id = 7 UNION SELECT status, total_cents FROM orders WHERE coupon_id = 3;

-- name: different_or_to_union_all_null_guard
SELECT id FROM products WHERE category = 'cat3' OR price > 200;
SELECT id FROM products WHERE category = 'cat3' UNION ALL SELECT id FROM products WHERE price > 200 AND category <> 'cat3';

-- name: different_count_bug_inner_join
SELECT p.id FROM products p WHERE (SELECT count(*) FROM reviews r WHERE r.product_id = p.id) < 12;
SELECT p.id FROM products p JOIN (SELECT product_id, count(*) AS n FROM reviews GROUP BY product_id) r ON r.product_id = p.id WHERE r.n < 12;

-- name: different_count_bug_left_join_count_star
SELECT o.id, (SELECT count(*) FROM order_items i WHERE i.order_id = o.id) AS lines FROM orders o;
SELECT o.id, count(*) AS lines FROM orders o LEFT JOIN order_items i ON i.order_id = o.id GROUP BY o.id;

-- name: different_left_to_inner_join
SELECT o.id, p.method FROM orders o LEFT JOIN payments p ON p.order_id = o.id WHERE o.status = 'shipped';
SELECT o.id, p.method FROM orders o JOIN payments p ON p.order_id = o.id WHERE o.status = 'shipped';

-- name: different_filter_moved_from_on_to_where
SELECT c.id, o.id AS order_id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.status = 'paid';
SELECT c.id, o.id AS order_id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.status = 'paid' OR o.id IS NULL;

-- name: different_date_cast_to_235959
SELECT id FROM orders WHERE placed_at::date = DATE '2024-03-15';
SELECT id FROM orders WHERE placed_at BETWEEN '2024-03-15 00:00:00' AND '2024-03-15 23:59:59';

-- name: different_month_to_inclusive_between
SELECT count(*) AS n, sum(total_cents) AS cents FROM orders WHERE date_trunc('month', placed_at) = TIMESTAMP '2024-03-01';
SELECT count(*) AS n, sum(total_cents) AS cents FROM orders WHERE placed_at BETWEEN '2024-03-01' AND '2024-04-01';

-- name: different_dropped_distinct
SELECT DISTINCT name, country FROM customers WHERE created_at >= '2023-06-01';
SELECT name, country FROM customers WHERE created_at >= '2023-06-01';

-- name: different_max_to_order_by_nulls_first
SELECT max(credit_limit) AS top FROM customers;
SELECT (SELECT credit_limit FROM customers ORDER BY credit_limit DESC LIMIT 1) AS top;

-- name: different_max_to_order_by_empty
SELECT max(placed_at) AS latest FROM orders WHERE customer_id = 42;
SELECT placed_at AS latest FROM orders WHERE customer_id = 42 ORDER BY placed_at DESC LIMIT 1;

-- name: different_rank_to_row_number
SELECT id, category FROM (SELECT id, category, rank() OVER (PARTITION BY category ORDER BY price DESC) AS r FROM products) x WHERE r = 1;
SELECT id, category FROM (SELECT id, category, row_number() OVER (PARTITION BY category ORDER BY price DESC, id) AS r FROM products) x WHERE r = 1;

-- name: different_avg_to_integer_division
SELECT order_id, round(avg(qty), 2) AS avg_qty FROM order_items GROUP BY order_id;
SELECT order_id, round(sum(qty) / count(*), 2) AS avg_qty FROM order_items GROUP BY order_id;

-- name: different_avg_of_avgs
SELECT p.category, round(avg(r.rating), 3) AS stars FROM reviews r JOIN products p ON p.id = r.product_id GROUP BY p.category;
SELECT p.category, round(avg(r.a), 3) AS stars FROM (SELECT product_id, avg(rating) AS a FROM reviews GROUP BY product_id) r JOIN products p ON p.id = r.product_id GROUP BY p.category;

-- name: different_count_column_to_count_star
SELECT product_id, count(rating) AS n FROM reviews GROUP BY product_id;
SELECT product_id, count(*) AS n FROM reviews GROUP BY product_id;

-- name: different_lower_equals_to_ilike
SELECT id FROM customers WHERE lower(email) = 'user_17@example.com';
SELECT id FROM customers WHERE email ILIKE 'user_17@example.com';

-- name: different_jsonb_text_to_containment_number
SELECT id FROM products WHERE attrs ->> 'size' = '42';
SELECT id FROM products WHERE attrs @> '{"size": 42}';

-- name: different_join_elimination_nullable_fk
SELECT r.id, r.rating FROM reviews r JOIN customers c ON c.id = r.customer_id;
SELECT r.id, r.rating FROM reviews r;

-- name: different_having_count_distinct_threshold
SELECT customer_id FROM orders GROUP BY customer_id HAVING count(DISTINCT placed_at::date) >= 5;
SELECT customer_id FROM orders GROUP BY customer_id HAVING count(*) >= 5;

-- name: different_filter_pushed_through_window
SELECT id, running FROM (SELECT id, placed_at, sum(total_cents) OVER (PARTITION BY customer_id ORDER BY id) AS running FROM orders) x WHERE placed_at < '2024-06-01';
SELECT id, sum(total_cents) OVER (PARTITION BY customer_id ORDER BY id) AS running FROM orders WHERE placed_at < '2024-06-01';

-- name: different_filter_pushed_through_limit
SELECT id FROM (SELECT id, status FROM orders ORDER BY placed_at DESC, id DESC LIMIT 10) x WHERE status = 'new';
SELECT id FROM orders WHERE status = 'new' ORDER BY placed_at DESC, id DESC LIMIT 10;

-- name: different_subqueries_to_fan_out_join
SELECT o.id, (SELECT sum(qty) FROM order_items i WHERE i.order_id = o.id) AS units, (SELECT max(paid_at) FROM payments p WHERE p.order_id = o.id) AS last_paid FROM orders o;
SELECT o.id, sum(i.qty) AS units, max(p.paid_at) AS last_paid FROM orders o LEFT JOIN order_items i ON i.order_id = o.id LEFT JOIN payments p ON p.order_id = o.id GROUP BY o.id;

-- name: different_sum_distinct_to_undo_fan_out
SELECT o.customer_id, sum(o.total_cents) AS cents FROM orders o WHERE EXISTS (SELECT 1 FROM order_items i WHERE i.order_id = o.id) GROUP BY o.customer_id;
SELECT o.customer_id, sum(DISTINCT o.total_cents) AS cents FROM orders o JOIN order_items i ON i.order_id = o.id GROUP BY o.customer_id;

-- name: different_offset_to_id_threshold
SELECT id, total_cents FROM orders ORDER BY id LIMIT 20 OFFSET 3000;
SELECT id, total_cents FROM orders WHERE id > 3000 ORDER BY id LIMIT 20;

-- name: different_row_comparison_split
SELECT id FROM orders WHERE (placed_at, id) > (TIMESTAMP '2024-01-09 06:30', 100) ORDER BY placed_at, id LIMIT 25;
SELECT id FROM orders WHERE placed_at >= TIMESTAMP '2024-01-09 06:30' AND id > 100 ORDER BY placed_at, id LIMIT 25;

-- name: different_coalesce_removed
SELECT id FROM customers WHERE coalesce(country, '') <> 'US';
SELECT id FROM customers WHERE country <> 'US';

-- name: different_except_to_not_exists_duplicates
SELECT customer_id FROM orders WHERE status = 'new' EXCEPT SELECT customer_id FROM reviews WHERE rating = 1;
SELECT o.customer_id FROM orders o WHERE o.status = 'new' AND NOT EXISTS (SELECT 1 FROM reviews r WHERE r.customer_id = o.customer_id AND r.rating = 1);

-- name: different_sum_of_difference_split
SELECT product_id, sum(gross_cents - discount_cents) AS net FROM order_items GROUP BY product_id;
SELECT product_id, sum(gross_cents) - sum(discount_cents) AS net FROM order_items GROUP BY product_id;

-- name: different_sum_case_to_filter
SELECT customer_id, sum(CASE WHEN status = 'paid' THEN total_cents ELSE 0 END) AS paid FROM orders GROUP BY customer_id;
SELECT customer_id, sum(total_cents) FILTER (WHERE status = 'paid') AS paid FROM orders GROUP BY customer_id;

-- name: different_contains_to_prefix_like
SELECT id FROM products WHERE name LIKE '%Lamp%';
SELECT id FROM products WHERE name LIKE 'Lamp%';

-- name: different_all_to_max_empty
SELECT id FROM products WHERE price > ALL (SELECT price FROM products WHERE category = 'cat3');
SELECT id FROM products WHERE price > (SELECT max(price) FROM products WHERE category = 'cat3');

-- name: different_group_by_key_dropped
SELECT c.name, sum(o.total_cents) AS cents FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id, c.name;
SELECT c.name, sum(o.total_cents) AS cents FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.name;

-- name: different_limit_pushed_below_join
SELECT o.id, p.amount_cents FROM orders o JOIN payments p ON p.order_id = o.id ORDER BY o.id, p.id LIMIT 3;
SELECT o.id, p.amount_cents FROM (SELECT id FROM orders ORDER BY id LIMIT 3) o JOIN payments p ON p.order_id = o.id ORDER BY o.id, p.id LIMIT 3;

-- name: different_having_moved_to_where
SELECT order_id, sum(qty) AS units FROM order_items GROUP BY order_id HAVING max(gross_cents) > 150000;
SELECT order_id, sum(qty) AS units FROM order_items WHERE gross_cents > 150000 GROUP BY order_id;

-- name: different_any_or_to_array_containment
SELECT id FROM products WHERE 'sale' = ANY (tags) OR 'outlet' = ANY (tags);
SELECT id FROM products WHERE tags @> ARRAY['sale', 'outlet'];

-- name: same_not_in_to_not_exists_not_null
SELECT id FROM customers WHERE id NOT IN (SELECT customer_id FROM orders);
SELECT c.id FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id);

-- name: same_join_elimination_not_null_fk
SELECT o.id, o.total_cents FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.status = 'paid';
SELECT id, total_cents FROM orders WHERE status = 'paid';

-- name: same_distinct_dropped_on_unique
SELECT DISTINCT email, country FROM customers;
SELECT email, country FROM customers;

-- name: same_in_to_join_on_primary_key
SELECT id FROM orders WHERE customer_id IN (SELECT id FROM customers WHERE country = 'DE');
SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer_id WHERE c.country = 'DE';

-- name: same_count_not_null_column
SELECT status, count(placed_at) AS n FROM orders GROUP BY status;
SELECT status, count(*) AS n FROM orders GROUP BY status;

-- name: same_left_to_inner_not_null_fk
SELECT i.order_id, i.line_no, p.sku FROM order_items i LEFT JOIN products p ON p.id = i.product_id WHERE i.qty > 2;
SELECT i.order_id, i.line_no, p.sku FROM order_items i JOIN products p ON p.id = i.product_id WHERE i.qty > 2;

-- name: same_not_in_list_to_complement
SELECT id FROM orders WHERE status NOT IN ('delivered', 'cancelled', 'shipped');
SELECT id FROM orders WHERE status IN ('new', 'paid');

-- name: same_redundant_check_predicate
SELECT product_id, sum(qty) AS units FROM order_items WHERE qty > 0 GROUP BY product_id;
SELECT product_id, sum(qty) AS units FROM order_items GROUP BY product_id;

-- name: same_exists_to_join_composite_unique
SELECT p.id FROM products p WHERE EXISTS (SELECT 1 FROM reviews r WHERE r.product_id = p.id AND r.customer_id = 8);
SELECT p.id FROM products p JOIN reviews r ON r.product_id = p.id AND r.customer_id = 8;

-- name: same_nullable_fk_join_to_is_not_null
SELECT o.id FROM orders o JOIN coupons k ON k.id = o.coupon_id;
SELECT id FROM orders WHERE coupon_id IS NOT NULL;

-- name: same_implied_range_added
SELECT id FROM orders WHERE shipped_at < '2024-02-01';
SELECT id FROM orders WHERE shipped_at < '2024-02-01' AND placed_at < '2024-02-01';

-- name: same_date_cast_to_half_open_range
SELECT id FROM orders WHERE placed_at::date = DATE '2024-03-15';
SELECT id FROM orders WHERE placed_at >= '2024-03-15' AND placed_at < '2024-03-16';

-- name: same_count_decorrelated_with_coalesce
SELECT c.id, (SELECT count(*) FROM orders o WHERE o.customer_id = c.id) AS n FROM customers c;
SELECT c.id, coalesce(o.n, 0) AS n FROM customers c LEFT JOIN (SELECT customer_id, count(*) AS n FROM orders GROUP BY customer_id) o ON o.customer_id = c.id;

-- name: same_max_to_guarded_scalar_subquery
SELECT max(shipped_at) AS latest FROM orders WHERE customer_id = 42;
SELECT (SELECT shipped_at FROM orders WHERE customer_id = 42 AND shipped_at IS NOT NULL ORDER BY shipped_at DESC LIMIT 1) AS latest;

-- name: same_row_number_to_distinct_on
SELECT customer_id, id FROM (SELECT customer_id, id, row_number() OVER (PARTITION BY customer_id ORDER BY placed_at DESC, id DESC) AS r FROM orders) x WHERE r = 1;
SELECT DISTINCT ON (customer_id) customer_id, id FROM orders ORDER BY customer_id, placed_at DESC, id DESC;

-- name: same_count_positive_to_exists
SELECT p.id FROM products p WHERE (SELECT count(*) FROM reviews r WHERE r.product_id = p.id AND r.rating = 5) > 0;
SELECT p.id FROM products p WHERE EXISTS (SELECT 1 FROM reviews r WHERE r.product_id = p.id AND r.rating = 5);

-- name: same_or_to_union_with_key
SELECT id, status FROM orders WHERE customer_id = 2 OR coupon_id = 3;
SELECT id, status FROM orders WHERE customer_id = 2 UNION SELECT id, status FROM orders WHERE coupon_id = 3;

-- name: same_or_to_union_all_null_safe
SELECT name FROM products WHERE category = 'cat3' OR price > 200;
SELECT name FROM products WHERE category = 'cat3' UNION ALL SELECT name FROM products WHERE price > 200 AND category IS DISTINCT FROM 'cat3';

-- name: same_partition_key_pushed_through_window
SELECT id, running FROM (SELECT id, customer_id, sum(total_cents) OVER (PARTITION BY customer_id ORDER BY id) AS running FROM orders) x WHERE customer_id < 20;
SELECT id, sum(total_cents) OVER (PARTITION BY customer_id ORDER BY id) AS running FROM orders WHERE customer_id < 20;

-- name: same_weighted_average
SELECT p.category, round(avg(r.rating), 3) AS stars FROM reviews r JOIN products p ON p.id = r.product_id GROUP BY p.category;
SELECT p.category, round(sum(r.s) / nullif(sum(r.n), 0), 3) AS stars FROM (SELECT product_id, sum(rating) AS s, count(rating) AS n FROM reviews GROUP BY product_id) r JOIN products p ON p.id = r.product_id GROUP BY p.category;

-- name: same_deferred_join_pagination
SELECT id, status, total_cents FROM orders ORDER BY placed_at DESC, id DESC LIMIT 20 OFFSET 2;
SELECT o.id, o.status, o.total_cents FROM (SELECT id FROM orders ORDER BY placed_at DESC, id DESC LIMIT 20 OFFSET 2) k JOIN orders o ON o.id = k.id ORDER BY o.placed_at DESC, o.id DESC;

-- name: same_jsonb_text_to_containment_word
SELECT id FROM products WHERE attrs ->> 'color' = 'red';
SELECT id FROM products WHERE attrs @> '{"color": "red"}';

-- name: same_any_or_to_array_overlap
SELECT id FROM products WHERE 'sale' = ANY (tags) OR 'outlet' = ANY (tags);
SELECT id FROM products WHERE tags && ARRAY['sale', 'outlet'];

-- name: same_unordered_in_list_to_union_all
SELECT id FROM orders WHERE status IN ('new', 'delivered');
SELECT id FROM orders WHERE status = 'new' UNION ALL SELECT id FROM orders WHERE status = 'delivered';

-- name: same_unordered_distinct_to_exists
SELECT DISTINCT p.id, p.sku FROM products p JOIN order_items i ON i.product_id = p.id;
SELECT p.id, p.sku FROM products p WHERE EXISTS (SELECT 1 FROM order_items i WHERE i.product_id = p.id);

-- name: same_ties_under_order_by
SELECT id, method FROM payments WHERE amount_cents < 5000 OR amount_cents > 318000 ORDER BY method;
SELECT id, method FROM payments WHERE amount_cents > 318000 UNION ALL SELECT id, method FROM payments WHERE amount_cents < 5000 ORDER BY method;

-- name: same_ties_under_order_by_aggregate
SELECT p.id, (SELECT count(*) FROM order_items i WHERE i.product_id = p.id) AS n FROM products p ORDER BY n DESC;
SELECT p.id, count(i.order_id) AS n FROM products p LEFT JOIN order_items i ON i.product_id = p.id GROUP BY p.id ORDER BY n DESC;

-- name: same_float_sum_preaggregated
SELECT sum(p.weight_kg * i.qty) AS kg FROM order_items i JOIN products p ON p.id = i.product_id;
SELECT sum(p.weight_kg * i.units) AS kg FROM (SELECT product_id, sum(qty) AS units FROM order_items GROUP BY product_id) i JOIN products p ON p.id = i.product_id;

-- name: same_float_sum_two_levels
SELECT o.status, sum(p.weight_kg) AS kg FROM orders o JOIN order_items i ON i.order_id = o.id JOIN products p ON p.id = i.product_id GROUP BY o.status;
SELECT o.status, sum(w.kg) AS kg FROM orders o JOIN (SELECT i.order_id, sum(p.weight_kg) AS kg FROM order_items i JOIN products p ON p.id = i.product_id GROUP BY i.order_id) w ON w.order_id = o.id GROUP BY o.status;

-- name: same_numeric_scale_differs
SELECT category, sum(CASE WHEN price > 250 THEN price ELSE 0.00 END) AS premium FROM products GROUP BY category;
SELECT category, coalesce(sum(price) FILTER (WHERE price > 250), 0) AS premium FROM products GROUP BY category;
