-- A time-out would cancel a concurrent build and leave an invalid index. SET would reach other clients through a pooler,
-- so a session whose settings do not fit is replaced by a new one.
SELECT NOT (%1$s) AS reconnect,
    'options=''' || string_agg('-c ' || name || '=' || regexp_replace(value, '[^[:alnum:]]', repeat(chr(92), 7) || '&', 'g'), ' ') || '''' AS options
FROM (SELECT name, '0' FROM pg_settings WHERE name ~ '^(statement|lock|transaction|idle_session)_timeout$'
      UNION ALL VALUES ('role', current_setting('role'))%2$s) wanted (name, value)
\gset sqlverdict_
\if :sqlverdict_reconnect
\echo %3$s
\connect -reuse-previous=on :sqlverdict_options
\endif
