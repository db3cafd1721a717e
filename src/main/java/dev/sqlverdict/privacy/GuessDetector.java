package dev.sqlverdict.privacy;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.lex.Token;
import java.util.regex.Matcher;

/** Finds constants that an agent chose itself, in its text before names and values are restored. */
record GuessDetector(Pseudonyms names, ValueTokens values) {
    boolean isIn(String sql, int depth) {
        return names.dialect().tokens(sql).stream().anyMatch(this::isInParameters)
                || TokenPosition.all(sql, names.dialect()).stream().anyMatch(position -> isAt(position, depth));
    }

    /** Any word in a params line is a value, unless it names a placeholder. */
    private boolean isInParameters(Token comment) {
        Matcher directive = CommentFilter.DIRECTIVE.matcher(comment.text());
        return directive.matches()
                && Ascii.equalsIgnoreCase(directive.group(1), "params")
                && TokenPosition.all(directive.group(2), names.dialect()).stream()
                        .filter(position ->
                                position.token().isLiteral() || position.token().isName())
                        .filter(position -> !position.token().isAny("null", "true", "false")
                                && !position.near(1).is("=")
                                && !position.near(-1).is("::")
                                && position.near(1).kind() != Token.Kind.STRING)
                        .anyMatch(position -> !values.isIssued(position.token().value()));
    }

    private boolean isAt(TokenPosition position, int depth) {
        Token token = position.token();
        return switch (token.kind()) {
            case STRING, NUMBER ->
                QuotedRoutineCode.at(position, depth)
                        .map(routineCode -> isIn(routineCode.code(), depth + 1))
                        .orElseGet(() -> !(values.isIssued(token.value())
                                || position.isStructural()
                                || position.isTrivial(names::showsColumn)));
            case WORD -> values.original(token.text()).isPresent() && !values.isIssued(token.text());
            // SQLite takes an unknown name in double quotes for a string.
            case QUOTED_NAME ->
                names.dialect() == Dialect.SQLITE
                        && names.original(token.name()).isEmpty();
            case META_COMMAND -> true;
            default -> false;
        };
    }
}
