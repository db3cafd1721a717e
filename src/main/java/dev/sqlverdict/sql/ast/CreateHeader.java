package dev.sqlverdict.sql.ast;

import java.util.List;
import java.util.Map;

/**
 * A statement that creates a table, view or routine, read without parsing its body. It therefore serves for any query or code that the
 * server accepts.
 *
 * @param columns what the parentheses after a table's or view's name hold
 * @param onCommit what follows ON COMMIT, such as {@code DROP}; or empty
 * @param nameEnd the offset in the text at which the name ends
 * @param optionsEnd the offset at which a table's options end, before any TABLESPACE or AS
 * @param body what follows AS, without WITH DATA or WITH NO DATA; an empty span at the end if there is no AS. For a
 *     routine, the string after AS or else its SQL-standard body
 * @param withData false if it says WITH NO DATA
 */
public record CreateHeader(
        String sql,
        Kind kind,
        boolean orReplace,
        boolean temporary,
        boolean ifNotExists,
        TableName name,
        Columns columns,
        String onCommit,
        int nameEnd,
        int optionsEnd,
        SqlTree.Span body,
        boolean withData) {
    public enum Kind {
        TABLE,
        VIEW,
        FUNCTION,
        PROCEDURE
    }

    /**
     * A list of columns and constraints.
     *
     * @param sql as written, in its parentheses; empty if there is no list
     * @param checks the condition of each CHECK, in its parentheses
     * @param collations by column, for those that declare one
     */
    public record Columns(String sql, List<String> checks, Map<String, String> collations) {}

    public String afterName() {
        return sql.substring(nameEnd);
    }

    public String bodyText() {
        return sql.substring(body.start(), body.end());
    }
}
