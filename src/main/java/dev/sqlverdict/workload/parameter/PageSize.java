package dev.sqlverdict.workload.parameter;

import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.Map;

/** Infers a LIMIT that was normalised away from the rows that a statement's calls returned. */
public final class PageSize {
    /** The LIMIT that is assumed when nothing is known. */
    public static final long USUAL = 25;

    /** With fewer calls, an equal number of rows in each call is no evidence of a LIMIT. */
    private static final double CALLS_FOR_A_PATTERN = 10;

    private PageSize() {}

    /** Maps the placeholder of the outermost LIMIT or FETCH to its value. Returns empty if the usual value fits. */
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
