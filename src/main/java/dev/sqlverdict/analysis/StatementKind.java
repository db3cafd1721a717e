package dev.sqlverdict.analysis;

import com.google.common.collect.Iterables;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Command;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.Set;

/** What running a statement does, as far as its own text shows. The functions that it calls may do more. */
public enum StatementKind {
    /** It only reads rows. */
    QUERY,
    /** It changes no rows, but has FOR UPDATE or a weaker locking clause at some level. */
    LOCKING_QUERY,
    /** An INSERT, UPDATE, DELETE or MERGE, or a query with one in its WITH. */
    WRITE,
    CALL,
    /** A command, several statements, or a text that is no SQL. */
    OTHER;

    public static StatementKind of(String sql, Dialect dialect) {
        return of(SqlParser.statementOrOpaque(sql, dialect));
    }

    /** Classifies a parsed or bound tree. A text that only the server can parse is judged by its words. */
    public static StatementKind of(SqlTree tree) {
        if (tree.root() instanceof Opaque unparsed) {
            return byWords(unparsed);
        }
        if (!(tree.root() instanceof Query query)) {
            return tree.root() instanceof Command.CallProcedure ? CALL : OTHER;
        }
        if (!query.all(Dml.class).isEmpty()) {
            return WRITE;
        }
        return locksRows(query) ? LOCKING_QUERY : QUERY;
    }

    public boolean writesOrLocks() {
        return this == WRITE || this == LOCKING_QUERY;
    }

    /** Whether any part writes or locks rows. */
    public static boolean writesOrLocks(Node node) {
        return !node.all(Dml.class).isEmpty() || locksRows(node);
    }

    /** Whether any part has a locking clause, or unknown syntax that could hold one. */
    public static boolean locksRows(Node node) {
        return !node.all(Page.Lock.class).isEmpty()
                || node.all(Opaque.class).stream()
                        .map(Opaque::names)
                        .anyMatch(words ->
                                words.contains("for") && (words.contains("update") || words.contains("share")));
    }

    private static StatementKind byWords(Opaque unparsed) {
        Set<String> words = unparsed.names();
        boolean writingCte = words.contains("with")
                && (words.contains("into") || words.contains("delete") || words.containsAll(Set.of("update", "set")));
        StatementKind reading = words.contains("into") ? OTHER : locksRows(unparsed) ? LOCKING_QUERY : QUERY;
        return switch (Iterables.getFirst(words, "")) {
            case "insert", "replace", "update", "delete", "merge" -> WRITE;
            case "select", "with", "values", "table" -> writingCte ? WRITE : reading;
            case "call" -> CALL;
            default -> OTHER;
        };
    }
}
