package dev.sqlverdict.sql;

import java.util.List;

/** Splits a text in memory at its semicolons. {@link Script} reads files, with their directives and psql commands. */
public final class Statements {
    private Statements() {}

    /** What stands between the semicolons outside all parentheses, strings and comments. The last part may be empty. */
    public static List<String> split(String sql) {
        return sql.indexOf(';') < 0
                ? List.of(sql)
                : Phrase.of(sql).split(";").stream().map(Phrase::text).toList();
    }
}
