package dev.sqlverdict.generate.bulk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes a column's value from a row number, deterministically and in the engine's text form. */
@FunctionalInterface
public interface ColumnValues {
    @Nullable
    String at(long number);

    static List<@Nullable String> row(List<ColumnValues> columns, long number) {
        return columns.stream()
                .<@Nullable String>map(columnValues -> columnValues.at(number))
                .toList();
    }
}
