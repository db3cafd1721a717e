package dev.sqlverdict.tune;

import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/**
 * The tables that advice may change. A pattern is a table's name, with or without its schema, in which {@code *} stands for any text.
 *
 * @param include none means all
 */
public record TableFilter(List<String> include, List<String> exclude) implements Predicate<Name> {
    public static final TableFilter ALL = new TableFilter(List.of(), List.of());

    @Override
    public boolean test(Name table) {
        return (include.isEmpty() || include.stream().anyMatch(pattern -> matches(pattern, table)))
                && exclude.stream().noneMatch(pattern -> matches(pattern, table));
    }

    /** Returns a note for each pattern that matches no table, so that a typing error is noticed. */
    List<String> unmatched(Collection<Name> tables) {
        return Stream.concat(include.stream(), exclude.stream())
                .filter(pattern -> tables.stream().noneMatch(table -> matches(pattern, table)))
                .map(pattern -> "the pattern " + pattern + " matches no table that the workload reads")
                .toList();
    }

    private static boolean matches(String pattern, Name table) {
        return Stream.of(
                        table.name(),
                        table.schema() + "." + table.name(),
                        Quoting.identifier(table.name()),
                        table.sql())
                .anyMatch(name -> FilenameUtils.wildcardMatch(name, pattern, IOCase.INSENSITIVE));
    }
}
