package dev.sqlverdict.privacy;

import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.lex.Token;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Replaces the comments in SQL. None passes the gate, but a query file's directives are written as comments. */
final class CommentFilter {
    static final Pattern DIRECTIVE = Pattern.compile("(?i)--\\h*(name|weight|params)\\h*:(.*)");

    private CommentFilter() {}

    static String replace(String sql, Dialect dialect, UnaryOperator<String> replacement) {
        TextEdits edits = new TextEdits(sql);
        dialect.tokens(sql).stream()
                .filter(token -> token.kind() == Token.Kind.COMMENT)
                .forEach(comment -> edits.replace(comment, replacement.apply(comment.text())));
        return edits.result();
    }
}
