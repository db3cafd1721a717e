-- What a write to a relation reaches, given whether it deletes rows and which columns it sets: partitions, the tables
-- behind views and rules, and the tables whose foreign keys it makes the server search, or cascade into.
WITH RECURSIVE effect(oid, deletes, assigned, written) AS (
    SELECT ?::bigint::oid, ?::boolean, ?::text[] COLLATE "C", true
    UNION
    SELECT next.*
    FROM effect e, LATERAL (
        SELECT inhrelid, deletes, assigned, true FROM pg_inherits WHERE inhparent = e.oid AND NOT inhdetachpending
        UNION ALL
        SELECT refobjid, deletes, assigned, true
        FROM pg_rewrite w JOIN pg_depend ON classid = w.tableoid AND objid = w.oid
        JOIN pg_class c ON refclassid = c.tableoid AND refobjid = c.oid
        WHERE ev_class = e.oid AND relkind IN ('r', 'p', 'v') AND refobjid >= 16384
        UNION ALL
        SELECT conrelid, deletes AND action = 'c',
               ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey) ORDER BY attnum),
               action NOT IN ('a', 'r')
        FROM pg_depend JOIN pg_constraint k ON classid = k.tableoid AND objid = k.oid AND confrelid = refobjid
        JOIN pg_attribute ON attrelid = confrelid AND attnum = ANY (confkey),
        LATERAL (SELECT confdeltype WHERE deletes UNION ALL SELECT confupdtype WHERE attname = ANY (assigned)) fired(action)
        WHERE refclassid = 'pg_class'::regclass AND refobjid = e.oid
    ) next
    WHERE written
)
SELECT oid, bool_or(written) AS written FROM effect GROUP BY oid ORDER BY oid
