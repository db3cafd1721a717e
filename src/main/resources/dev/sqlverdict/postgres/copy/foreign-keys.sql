-- The foreign keys of the given tables. A partition's key counts as that of its whole partitioned table.
SELECT DISTINCT coalesce(pg_partition_root(conrelid), conrelid)::oid AS child,
       coalesce(pg_partition_root(confrelid), confrelid)::oid AS parent, pairs.*
FROM pg_constraint, LATERAL (
    SELECT array_agg(c.attname ORDER BY place) AS columns, array_agg(p.attname ORDER BY place) AS targets,
           array_agg(format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) ORDER BY place) AS operators
    FROM unnest(conkey, confkey, conpfeqop) WITH ORDINALITY AS pair(child, parent, operator, place)
    JOIN pg_attribute c ON (c.attrelid, c.attnum) = (conrelid, child)
    JOIN pg_attribute p ON (p.attrelid, p.attnum) = (confrelid, parent)
    JOIN pg_operator o ON o.oid = operator) pairs
WHERE contype = 'f' AND conrelid = ANY (?::bigint[]::oid[])
ORDER BY child, parent, columns, targets
