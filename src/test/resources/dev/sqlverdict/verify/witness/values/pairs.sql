-- Each rewrite stands under its original, and the name starts with the right outcome. Model-labelled.

-- name: different_rows_outside_a_partial_unique_index
SELECT DISTINCT site, label FROM rooms;
SELECT site, label FROM rooms;

-- name: same_rows_inside_a_partial_unique_index
SELECT DISTINCT site, label FROM rooms WHERE closed IS NULL;
SELECT site, label FROM rooms WHERE closed IS NULL;

-- name: different_longer_number_with_the_prefix
SELECT id FROM rooms WHERE id::text LIKE '12%';
SELECT id FROM rooms WHERE id = 12 OR id BETWEEN 120 AND 129;

-- name: different_blanks_at_a_length
SELECT id FROM rooms WHERE length(trim(label)) > 40;
SELECT id FROM rooms WHERE length(label) > 40;

-- name: different_bytes_at_a_length
SELECT id FROM rooms WHERE length(label) > 40;
SELECT id FROM rooms WHERE octet_length(label) > 40;
