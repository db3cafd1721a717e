package dev.sqlverdict.workload;

import dev.sqlverdict.sql.Token;

/** The keywords that start the clauses of a statement. */
public final class Clauses {
    private static final String[] AFTER_FROM = {
        "select",
        "where",
        "group",
        "having",
        "window",
        "order",
        "limit",
        "offset",
        "fetch",
        "for",
        "returning",
        "set",
        "union",
        "intersect",
        "except"
    };

    private Clauses() {}

    /** Whether it is a keyword that may follow a FROM clause. */
    public static boolean endsFrom(Token token) {
        return token.isAny(AFTER_FROM);
    }
}
