-- When the counters were reset, whether this is a replica, and whether it has standbys. Logical subscribers are not standbys.
SELECT stats_reset, pg_is_in_recovery(),
       EXISTS (SELECT FROM pg_stat_replication sender
               WHERE NOT EXISTS (SELECT FROM pg_replication_slots WHERE active_pid = sender.pid AND slot_type = 'logical'))
FROM pg_stat_database WHERE datname = current_database()
