package dev.sqlverdict.postgres.scratch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.generate.GeneratedRow;
import dev.sqlverdict.generate.TableColumn;
import dev.sqlverdict.generate.TableConstraints;
import dev.sqlverdict.generate.TypeLimits;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes rows as INSERT statements that run with every constraint on. */
final class InsertScript {
    private final Catalog catalog;
    private final TableConstraints constraints;
    private final Set<TableColumn> withDefault;
    private final Set<Name> withIdentity;

    /** @param withIdentity the tables that have a column GENERATED ALWAYS AS IDENTITY */
    InsertScript(Catalog catalog, Set<TableColumn> withDefault, Set<Name> withIdentity) {
        this.catalog = catalog;
        this.constraints = new TableConstraints(catalog);
        this.withDefault = withDefault;
        this.withIdentity = withIdentity;
    }

    /**
     * Groups the rows into statements, parents first. Foreign keys are checked at the end of a statement, so a group
     * holds one table's rows, or the rows of all tables that depend on a cycle of foreign keys.
     */
    List<List<GeneratedRow>> groups(List<GeneratedRow> rows) {
        Map<Name, List<GeneratedRow>> waiting = byTable(rows);
        List<List<GeneratedRow>> groups = new ArrayList<>();
        while (!waiting.isEmpty()) {
            List<Name> ready = waiting.entrySet().stream()
                    .filter(table -> parents(table.getValue())
                            .noneMatch(parent -> !parent.equals(table.getKey()) && waiting.containsKey(parent)))
                    .map(Map.Entry::getKey)
                    .toList();
            if (ready.isEmpty()) {
                groups.add(waiting.values().stream().flatMap(List::stream).toList());
                waiting.clear();
            }
            ready.forEach(table -> groups.add(requireNonNull(waiting.remove(table))));
        }
        return groups;
    }

    String statement(List<GeneratedRow> group) {
        return asOneStatement(byTable(group).values().stream().map(this::insert).toList());
    }

    /**
     * Returns one statement that empties all the tables, so that their foreign keys allow it; or none for no tables.
     */
    static List<String> delete(Collection<Name> tables) {
        return tables.isEmpty()
                ? List.of()
                : List.of(asOneStatement(tables.stream()
                        .map(table -> "DELETE FROM " + table.sql())
                        .toList()));
    }

    private static String asOneStatement(List<String> changes) {
        String last = Iterables.getLast(changes) + ";";
        return changes.size() == 1
                ? last
                : IntStream.range(0, changes.size() - 1)
                        .mapToObj(index -> "step" + (index + 1) + " AS (" + changes.get(index) + ")")
                        .collect(joining(",\n", "WITH ", "\n" + last));
    }

    private Stream<Name> parents(List<GeneratedRow> rows) {
        return constraints.foreignKeys(table(rows)).stream()
                .filter(key ->
                        rows.stream().anyMatch(row -> row.key(key.columns()).isPresent()))
                .map(ForeignKey::target);
    }

    private String insert(List<GeneratedRow> rows) {
        Table table = table(rows);
        List<Column> writable =
                table.columns().stream().filter(column -> !column.generated()).toList();
        List<Column> needed = writable.stream()
                .filter(column -> withDefault.contains(new TableColumn(table.name(), column.name()))
                        || rows.stream().anyMatch(row -> row.values().containsKey(column.name())))
                .toList();
        List<Column> columns = needed.isEmpty() ? writable : needed;
        return "INSERT INTO " + table.name().sql()
                + " (" + Quoting.identifiers(Lists.transform(columns, Column::name)) + ")"
                + (withIdentity.contains(table.name()) ? " OVERRIDING SYSTEM VALUE" : "")
                + " VALUES "
                + rows.stream()
                        .map(row -> columns.stream()
                                .map(column -> constant(column, row.values().get(column.name())))
                                .collect(joining(", ", "(", ")")))
                        .collect(joining(", "));
    }

    private static String constant(Column column, @Nullable String value) {
        return switch (column.type().family()) {
            case BOOLEAN, INTEGER, DECIMAL, FLOAT ->
                value != null && TypeLimits.isFinite(value) ? value : Quoting.literal(value);
            default -> Quoting.literal(value);
        };
    }

    private Table table(List<GeneratedRow> rows) {
        return catalog.table(rows.get(0).table()).orElseThrow();
    }

    private static Map<Name, List<GeneratedRow>> byTable(List<GeneratedRow> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(GeneratedRow::table, LinkedHashMap::new, Collectors.toList()));
    }
}
