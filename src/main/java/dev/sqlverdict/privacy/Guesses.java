package dev.sqlverdict.privacy;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Token;
import java.util.regex.Matcher;

/** Finds constants that an agent chose itself, in its text before names and values are restored. */
record Guesses(Names names, Values values) {
    boolean isIn(String sql, int depth) {
        return names.dialect().tokens(sql).stream().anyMatch(this::isInParameters)
                || Place.all(sql, names.dialect()).stream().anyMatch(place -> isAt(place, depth));
    }

    /** Any word in a params line is a value, unless it names a placeholder. */
    private boolean isInParameters(Token comment) {
        Matcher directive = Comments.DIRECTIVE.matcher(comment.text());
        return directive.matches()
                && Ascii.equalsIgnoreCase(directive.group(1), "params")
                && Place.all(directive.group(2), names.dialect()).stream()
                        .filter(place ->
                                place.token().isLiteral() || place.token().isName())
                        .filter(place -> !place.token().isAny("null", "true", "false")
                                && !place.near(1).is("=")
                                && !place.near(-1).is("::")
                                && place.near(1).kind() != Token.Kind.STRING)
                        .anyMatch(place -> !values.isIssued(place.token().value()));
    }

    private boolean isAt(Place place, int depth) {
        Token token = place.token();
        return switch (token.kind()) {
            case STRING, NUMBER ->
                Body.at(place, depth)
                        .map(body -> isIn(body.code(), depth + 1))
                        .orElseGet(() -> !(values.isIssued(token.value())
                                || place.isStructural()
                                || place.isTrivial(names::showsColumn)));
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
