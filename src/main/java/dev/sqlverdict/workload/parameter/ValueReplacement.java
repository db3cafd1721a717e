package dev.sqlverdict.workload.parameter;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.workload.ValueVariation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Replaces a value wherever a call compares a column with it.
 *
 * @param spared names that the original statement compares with the same value by chance
 */
record ValueReplacement(Column column, String old, String value, Set<String> spared, Dialect dialect)
        implements ValueVariation {
    private static final String INVALID_PARAMETER_VALUE = "22023";

    @Override
    public String label() {
        return Quoting.identifier(column.name()) + " = " + constant();
    }

    /** Throws a {@link StatementFailure} if a rewrite does not show the old value, since it then cannot be varied. */
    @Override
    public Call apply(Call call) {
        List<EqualityMention> places = EqualityMention.all(call.sql(), dialect).stream()
                .filter(equality -> equality.value(call, dialect).equals(old) && !spared.contains(equality.name()))
                .toList();
        if (places.isEmpty()) {
            throw new StatementFailure(
                    "the statement has no value for " + column.name(), INVALID_PARAMETER_VALUE, null);
        }
        Map<String, String> values = new LinkedHashMap<>(call.values());
        TextEdits edits = new TextEdits(call.sql());
        for (EqualityMention place : places) {
            if (place.constant().isPlaceholder()) {
                values.replace(place.constant().sql(), constant());
            } else {
                edits.replaceApart(place.span().start(), place.span().end(), inPlaceOf(place.constant()));
            }
        }
        return new Call(edits.result(), values, call.settings());
    }

    /** A string is replaced by an untyped string, which takes its type from the column. */
    private String inPlaceOf(Constant literal) {
        return literal.isNumber() ? constant() : Quoting.literal(value);
    }

    private String constant() {
        return ConstantWriter.of(value, column.type().family());
    }
}
