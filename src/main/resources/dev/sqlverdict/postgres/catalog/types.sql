SELECT t.oid, t.typname AS name, format_type(t.oid, -1) AS sql, t.typtype AS kind,
       t.typnamespace = 'pg_catalog'::regnamespace AS built_in, t.typcategory AS category,
       pg_type_is_visible(t.oid) AS visible,
       t.typbasetype AS base, t.typtypmod AS base_modifier, format_type(t.typbasetype, t.typtypmod) AS base_sql,
       t.typnotnull AS not_null, coalesce(r.rngsubtype, t.typelem) AS element,
       ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) AS labels,
       ARRAY(SELECT pg_get_expr(conbin, 0) FROM pg_constraint
             WHERE contypid = t.oid AND contype = 'c' AND convalidated ORDER BY conname) AS checks
FROM pg_type t
LEFT JOIN pg_range r ON r.rngtypid = t.oid
