package dev.sqlverdict.workload.parameter;

import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.Map;

/** Infers a LIMIT that was normalised away from the rows that a statement's calls returned. */
public final class PageSize {
    /** What is assumed where nothing is known. */
    public static final long USUAL = 25;

    /** With fewer, the same number of rows each time may be all that there were. */
    private static final double CALLS_FOR_A_PATTERN = 10;

    private PageSize() {}

    /** By placeholder, for the outermost LIMIT or FETCH; empty if the counts say nothing against the usual one. */
    public static Map<String, String> of(String sql, Dialect dialect, double calls, double rows) {
        long mean = (long) Math.ceil(rows / calls);
        boolean alwaysFull = calls >= CALLS_FOR_A_PATTERN && rows > 0 && rows % calls == 0;
        if (mean <= USUAL && !alwaysFull) {
            return Map.of();
        }
        return SqlParser.statementOrOpaque(sql, dialect)
                .query()
                .flatMap(query -> ConventionalValues.placeholder(query.page().limit()))
                .map(limit -> Map.of(limit, String.valueOf(mean)))
                .orElse(Map.of());
    }
}
