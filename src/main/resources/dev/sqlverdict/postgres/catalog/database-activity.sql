-- When the counters were reset, whether this is a replica, and whether it has standbys. Logical subscribers are not standbys.
-- A crash or an upgrade clears the counters without dating the database's. It shows in a table that holds far more rows than
-- were counted as inserted, and the server's own counters, which are cleared with them, then have the date.
SELECT coalesce(stats_reset,
                (SELECT least(archiver.stats_reset, writer.stats_reset)
                 FROM pg_stat_archiver archiver, pg_stat_bgwriter writer
                 WHERE EXISTS (SELECT FROM pg_stat_user_tables JOIN pg_class ON pg_class.oid = relid
                               WHERE relkind = 'r' AND reltuples > 2 * n_tup_ins))),
       pg_is_in_recovery(),
       EXISTS (SELECT FROM pg_stat_replication sender
               WHERE NOT EXISTS (SELECT FROM pg_replication_slots WHERE active_pid = sender.pid AND slot_type = 'logical'))
FROM pg_stat_database WHERE datname = current_database()
