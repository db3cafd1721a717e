package dev.sqlverdict.generate;

import dev.sqlverdict.catalog.DataType;
import java.util.List;
import java.util.Set;

/** The values of a type that may satisfy an expression, or just fail it. The database has the last word. */
public final class Suggestions {
    private Suggestions() {}

    /** The most promising first. */
    public static List<String> of(DataType type, List<String> expressions, Calculator calculator) {
        return Candidates.of(
                type,
                expressions.stream()
                        .map(sql -> Hint.of(
                                sql,
                                Set.of(),
                                operand -> calculator
                                        .rows("SELECT " + operand)
                                        .flatMap(rows -> rows.stream().findFirst())
                                        .map(row -> row.get(0))))
                        .toList());
    }
}
