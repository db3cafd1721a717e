package dev.sqlverdict.generate.bulk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column's value for each number, in the engine's text form. The same number always gives the same value. */
@FunctionalInterface
public interface Cells {
    @Nullable
    String at(long number);

    static List<@Nullable String> row(List<Cells> columns, long number) {
        return columns.stream().<@Nullable String>map(cells -> cells.at(number)).toList();
    }
}
