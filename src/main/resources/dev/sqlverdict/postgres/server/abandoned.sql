-- The tasks that have marked roles on this server and hold no lock any more. pg_locks shows the locks of every
-- database, and is read after the roles: a task takes its lock before it makes them.
SELECT token
FROM pg_catalog.pg_roles, substring(rolname FROM '^sqlverdict_([0-9a-f]{16})_owner$') AS token
WHERE token IS NOT NULL
  AND pg_catalog.shobj_description(oid, 'pg_authid') = ?
  AND NOT EXISTS (SELECT FROM pg_catalog.pg_locks
                  WHERE locktype = 'advisory' AND objsubid = 1
                    AND lpad(to_hex(classid::int8), 8, '0') || lpad(to_hex(objid::int8), 8, '0') = token)
