-- A database's structure as lines, for comparing two databases.
WITH schema AS (SELECT oid FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$|sqlverdict$)'),
relation AS (SELECT oid FROM pg_class WHERE relnamespace IN (TABLE schema))
SELECT concat_ws(' ', c.oid::regclass, relkind, relpersistence, relispopulated, c.reloptions, pg_get_partkeydef(c.oid),
                 pg_get_expr(relpartbound, c.oid), pg_get_viewdef(c.oid), pg_get_indexdef(c.oid), indisvalid,
                 (SELECT reloptions FROM pg_class WHERE oid = c.reltoastrelid),
                 ARRAY(SELECT inhparent::regclass FROM pg_inherits WHERE inhrelid = c.oid))
FROM pg_class c LEFT JOIN pg_index ON indexrelid = c.oid WHERE c.oid IN (TABLE relation)
UNION ALL
SELECT concat_ws(' ', attrelid::regclass, rank() OVER (PARTITION BY attrelid ORDER BY attnum), attname, format_type(atttypid, atttypmod),
                 attcollation::regcollation, attnotnull, attidentity, attgenerated, attstattarget, attstorage, attcompression,
                 attoptions, attislocal, pg_get_expr(adbin, adrelid))
FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
WHERE attrelid IN (TABLE relation) AND attnum > 0 AND NOT attisdropped
UNION ALL
SELECT concat_ws(' ', conrelid::regclass, contypid::regtype, CASE WHEN conparentid = 0 THEN conname END, pg_get_constraintdef(oid),
                 convalidated, conislocal)
FROM pg_constraint WHERE connamespace IN (TABLE schema)
UNION ALL
SELECT concat_ws(' ', oid::regtype, typtype, typnotnull, typdefault, format_type(typbasetype, typtypmod),
                 ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder))
FROM pg_type t WHERE typnamespace IN (TABLE schema)
UNION ALL
SELECT concat_ws(' ', oid::regprocedure, prokind, provolatile, proparallel, proisstrict, proconfig, prosrc, pg_get_function_sqlbody(oid))
FROM pg_proc WHERE pronamespace IN (TABLE schema)
UNION ALL
SELECT a::text FROM (SELECT aggfnoid, aggtransfn, agginitval, aggsortop::regoperator FROM pg_aggregate WHERE aggfnoid::oid >= 16384) a
UNION ALL
SELECT concat_ws(' ', oid::regoperator, oprcode, oprcom::regoperator, oprrest) FROM pg_operator WHERE oprnamespace IN (TABLE schema)
UNION ALL
SELECT concat_ws(' ', pg_get_triggerdef(oid), tgenabled) FROM pg_trigger WHERE NOT tgisinternal
UNION ALL
SELECT concat_ws(' ', pg_get_statisticsobjdef(oid), stxstattarget) FROM pg_statistic_ext
UNION ALL
SELECT s::text FROM pg_sequences s
UNION ALL
SELECT p::text FROM pg_policies p
UNION ALL
SELECT definition FROM pg_rules WHERE schemaname = 'public'
