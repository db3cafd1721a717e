package dev.sqlverdict.postgres.connect;

import java.util.function.Function;

/** A short read of the source. All that it sets is local to its transaction, so a transaction pooler may stand between. */
public final class ReadOnly {
    /** For the start of any transaction on the source: no name of the user's is resolved, and nothing waits or runs long. */
    public static final String CAUTION = """
            SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL row_security = off; SET LOCAL lock_timeout = '10s';
            SET LOCAL statement_timeout = '2min'; SET LOCAL idle_in_transaction_session_timeout = '1h';
            SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0;
            """;

    private ReadOnly() {}

    public static <T> T read(Login source, Function<Session, T> work) {
        try (Session session = source.open()) {
            // A named statement would stay behind on a pooler's server connection.
            session.driver().setPrepareThreshold(0);
            session.execute("BEGIN READ ONLY;" + CAUTION);
            T result = work.apply(session);
            session.execute("ROLLBACK");
            return result;
        }
    }
}
