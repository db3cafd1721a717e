package dev.sqlverdict.sql;

import dev.sqlverdict.sql.lex.Phrase;
import java.util.List;

/** Splits a text in memory at its semicolons. {@link ScriptSplitter} reads files, with their directives and psql commands. */
public final class Statements {
    private Statements() {}

    /** What stands between the semicolons outside all parentheses, strings and comments. The last part may be empty. */
    public static List<String> split(String sql) {
        return sql.indexOf(';') < 0
                ? List.of(sql)
                : Phrase.of(sql).split(";").stream().map(Phrase::text).toList();
    }
}
