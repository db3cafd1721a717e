package dev.sqlverdict.workload.parameter;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import dev.sqlverdict.workload.Variation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Puts another value wherever a call compares a name with the old one.
 *
 * @param spared names that the original statement compares with the same value by chance
 */
record Replacement(Column column, String old, String value, Set<String> spared) implements Variation {
    private static final String INVALID_PARAMETER_VALUE = "22023";

    @Override
    public String label() {
        return Quoting.identifier(column.name()) + " = " + constant();
    }

    /** Throws a {@link StatementFailure} for a rewrite that hides the value, as it would answer another question. */
    @Override
    public Call apply(Call call) {
        Set<Token> places = Equality.all(call.sql()).stream()
                .filter(equality -> equality.value(call).equals(old) && !spared.contains(equality.name()))
                .map(Equality::constant)
                .collect(toImmutableSet());
        Map<String, String> values = new LinkedHashMap<>(call.values());
        places.forEach(place -> values.replace(place.text(), constant()));
        if (places.isEmpty()) {
            throw new StatementFailure(
                    "the statement has no value for " + column.name(), INVALID_PARAMETER_VALUE, null);
        }
        String sql = Lexer.replace(
                call.sql(), token -> token.isLiteral() && places.contains(token) ? inPlaceOf(token) : token.text());
        return new Call(sql, values, call.settings());
    }

    private String inPlaceOf(Token literal) {
        return literal.kind() == Token.Kind.STRING ? Quoting.literal(value) : constant();
    }

    private String constant() {
        return Constants.of(value, column.type().family());
    }
}
