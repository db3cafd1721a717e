-- The server's own autovacuum is left alone, so each table of this database opts out as it is made. Autovacuum would
-- replace the imported statistics, and would pass over hidden indexes.
CREATE FUNCTION pg_catalog.sqlverdict_no_autovacuum() RETURNS event_trigger LANGUAGE plpgsql AS $$
DECLARE
    made regclass;
BEGIN
    FOR made IN
        SELECT DISTINCT oid FROM pg_event_trigger_ddl_commands() JOIN pg_class ON oid = objid
        WHERE classid = 'pg_class'::regclass AND relkind IN ('r', 'm') AND relpersistence <> 't'
          AND 'autovacuum_enabled=false' <> ALL (coalesce(reloptions, '{}'))
    LOOP
        EXECUTE format('ALTER TABLE %s SET (autovacuum_enabled = false, toast.autovacuum_enabled = false)', made);
    END LOOP;
END
$$;
CREATE EVENT TRIGGER sqlverdict_no_autovacuum ON ddl_command_end
    WHEN TAG IN ('CREATE TABLE', 'CREATE TABLE AS', 'CREATE MATERIALIZED VIEW', 'ALTER TABLE', 'ALTER MATERIALIZED VIEW')
    EXECUTE FUNCTION pg_catalog.sqlverdict_no_autovacuum()
