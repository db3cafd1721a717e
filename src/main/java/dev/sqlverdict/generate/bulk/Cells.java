package dev.sqlverdict.generate.bulk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes a column's value from a row number, deterministically and in the engine's text form. */
@FunctionalInterface
public interface Cells {
    @Nullable
    String at(long number);

    static List<@Nullable String> row(List<Cells> columns, long number) {
        return columns.stream().<@Nullable String>map(cells -> cells.at(number)).toList();
    }
}
