package dev.sqlverdict.analysis;

import dev.sqlverdict.sql.ast.Command;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.SqlTree;

/** What running a statement does, as far as its own text shows. The functions that it calls may do more. */
public enum StatementKind {
    /** It only reads rows. */
    QUERY,
    /** It changes no rows, but has FOR UPDATE or a weaker locking clause at some level. */
    LOCKING_QUERY,
    /** An INSERT, UPDATE, DELETE or MERGE, or a query with one in its WITH. */
    WRITE,
    CALL,
    /** A command, or a text that could not be parsed. */
    OTHER;

    /** Of a parsed or bound tree. */
    public static StatementKind of(SqlTree tree) {
        if (!(tree.root() instanceof Query query)) {
            return tree.root() instanceof Command.CallProcedure ? CALL : OTHER;
        } else if (!query.all(Dml.class).isEmpty()) {
            return WRITE;
        }
        return locksRows(query) ? LOCKING_QUERY : QUERY;
    }

    /** Whether any part has a locking clause, or unknown syntax that could hold one. */
    public static boolean locksRows(Node node) {
        return !node.all(Page.Lock.class).isEmpty()
                || node.all(Opaque.class).stream()
                        .map(Opaque::names)
                        .anyMatch(words ->
                                words.contains("for") && (words.contains("update") || words.contains("share")));
    }
}
