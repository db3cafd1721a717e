-- For a table: its name, and an expression for a row as text that is the same in every run. Parameters: the pinned clock, the
-- columns that an INSERT leaves to their defaults, the result of sequence-values.sql before the call, and the table. A number just drawn from a sequence is left out where no foreign
-- key can hold it, since the order in which a statement draws them is the plan's choice.
SELECT format('%I.%I', nspname, relname), format('ROW(%s)::text', string_agg(CASE
    WHEN atttypid IN ('timestamp'::regtype, 'timestamptz'::regtype) THEN format(
        $$CASE WHEN %1$I BETWEEN now() - interval '1 s' AND clock_timestamp() + interval '1 s'
                 OR %1$I BETWEEN %2$s - interval '1 s' AND %2$s + interval '1 s' THEN 'now' ELSE %1$I::text END$$, attname, ?::text)
    WHEN (atthasdef OR attidentity <> '') AND concat_ws('.', nspname, coalesce(root.name, relname), attname) = ANY (?::text[]) THEN $$'default'::text$$
    WHEN atttypid = 'float8'::regtype THEN format($$to_char(%I, '9.9999999999EEEE')$$, attname)
    WHEN drawn.before IS NOT NULL THEN format(
        $$CASE WHEN %1$I > %2$s AND %1$I <= pg_sequence_last_value(%3$s) THEN 'next' ELSE %1$I::text END$$, attname, drawn.before, drawn.id)
    ELSE quote_ident(attname) END, ', ' ORDER BY attnum))
FROM pg_class c
JOIN pg_namespace n ON n.oid = relnamespace
LEFT JOIN (SELECT oid, relname FROM pg_class) root (id, name) ON root.id = pg_partition_root(c.oid)
JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
LEFT JOIN LATERAL (
    SELECT id, ?::json ->> id::text AS before
    FROM (SELECT objid FROM pg_depend
          WHERE refclassid = c.tableoid AND refobjid = c.oid AND refobjsubid = attnum AND classid = c.tableoid AND deptype = 'i'
          UNION
          SELECT refobjid FROM pg_depend JOIN pg_attrdef d ON classid = d.tableoid AND objid = d.oid
          WHERE adrelid = c.oid AND adnum = attnum AND refobjid IN (SELECT seqrelid FROM pg_sequence)) sequence (id)
    WHERE atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype)
      AND NOT EXISTS (SELECT FROM pg_constraint WHERE confrelid = c.oid AND attnum = ANY (confkey))
    LIMIT 1) drawn ON true
WHERE c.oid = ?::bigint::oid
GROUP BY nspname, relname
