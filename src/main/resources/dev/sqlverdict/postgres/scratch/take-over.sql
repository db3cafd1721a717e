-- Nothing but the constraints may decide which rows a table holds, and no vacuum may change their order or the plans.
DO $$
DECLARE
    command text;
BEGIN
    FOR command IN
        SELECT format('ALTER TABLE %s DISABLE TRIGGER USER, NO FORCE ROW LEVEL SECURITY%s', oid::regclass,
                      CASE relkind WHEN 'r' THEN ', SET (autovacuum_enabled = false)' END)
        FROM pg_class
        WHERE relkind IN ('r', 'p') AND relpersistence <> 't'
          AND relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
        UNION ALL
        SELECT format('ALTER TABLE %s DISABLE RULE %I', ev_class::regclass, rulename)
        FROM pg_rewrite JOIN pg_class ON pg_class.oid = ev_class
        WHERE relkind IN ('r', 'p')
    LOOP
        EXECUTE command;
        COMMIT; -- Thousands of partitions would overflow the lock table.
    END LOOP;
END
$$
