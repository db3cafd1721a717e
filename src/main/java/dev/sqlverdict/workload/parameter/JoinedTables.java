package dev.sqlverdict.workload.parameter;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Maps;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.sqlverdict.engine.ParameterReader;
import dev.sqlverdict.engine.ParameterReader.Cell;
import dev.sqlverdict.engine.ParameterReader.Use;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.workload.parameter.TableExpression.AliasedTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads sample rows from tables that are joined as in the statement, under its conditions without placeholders. If that
 * finds no row, it tries each table alone, then each operand alone, and then drops the conditions.
 *
 * @param tables the largest first
 */
public record JoinedTables(
        List<AliasedTable> tables, List<TableExpression> conditions, List<Probe> probes, RowReader reader)
        implements ParameterReader.Group {
    /**
     * How to read a use's cell from a row.
     *
     * @param use its operand is SQL over the tables
     * @param candidates SQL for the values that match the row, in which {@code :value} stands for the operand
     */
    public record Probe(Use use, String candidates, List<AliasedTable> tables) {
        /** The SQL for the candidates, given that for the operand. */
        public String candidates(String operand) {
            return Placeholders.fill(candidates, Map.of(":value", operand));
        }
    }

    /** Runs the sampling query on one engine. */
    public interface RowReader {
        /** Reads a cell for each probe from matching rows without a NULL operand. Returns none if the query fails. */
        List<List<Cell>> read(List<AliasedTable> tables, List<TableExpression> conditions, List<Probe> probes);
    }

    /** One group for each set of tables that equalities or operands connect. */
    public static List<ParameterReader.Group> of(
            List<Probe> probes, List<TableExpression> conditions, RowReader reader) {
        MutableGraph<AliasedTable> joins =
                GraphBuilder.undirected().allowsSelfLoops(true).build();
        Stream.concat(
                        probes.stream().map(Probe::tables),
                        conditions.stream()
                                .filter(condition -> condition.expr() instanceof Infix infix
                                        && infix.is(Operator.EQUAL, Operator.EQUAL_ANY))
                                .map(TableExpression::tables))
                .forEach(joined -> joined.forEach(table -> joins.putEdge(joined.get(0), table)));
        return split(
                        probes.stream().distinct().toList(),
                        probe -> Graphs.reachableNodes(joins, probe.tables().get(0)))
                .stream()
                .<ParameterReader.Group>map(group -> within(
                        Graphs.reachableNodes(joins, group.get(0).tables().get(0)), conditions, group, reader))
                .toList();
    }

    private static JoinedTables within(
            Collection<AliasedTable> tables, List<TableExpression> conditions, List<Probe> probes, RowReader reader) {
        return new JoinedTables(
                tables.stream()
                        .sorted(Comparator.comparingDouble(
                                        (AliasedTable each) -> -each.table().rows())
                                .thenComparing(AliasedTable::alias))
                        .toList(),
                conditions.stream()
                        .filter(condition -> tables.containsAll(condition.tables()))
                        .toList(),
                probes,
                reader);
    }

    @Override
    public List<Use> uses() {
        return probes.stream().map(Probe::use).toList();
    }

    @Override
    public List<Map<Use, Cell>> rows() {
        List<Map<Use, Cell>> rows = read(conditions);
        if (!rows.isEmpty()) {
            return rows;
        }
        Collection<List<Probe>> parts = split(probes, Probe::tables);
        if (parts.size() == 1 && probes.get(0).tables().size() == tables.size()) {
            parts = split(probes, probe -> probe.use().operand());
            if (parts.size() == 1) {
                return conditions.isEmpty()
                        ? rows
                        : within(tables, List.of(), probes, reader).rows();
            }
        }
        return sideBySide(parts.stream()
                .map(part ->
                        within(part.get(0).tables(), conditions, part, reader).rows())
                .filter(found -> !found.isEmpty())
                .toList());
    }

    @Override
    public List<Map<Use, Cell>> rowsWith(Use use, String value) {
        Expr wanted = new Opaque(use.operand(), Set.of(), List.of()).eq(Constant.text(value));
        return read(Expr.concat(
                conditions,
                List.of(new TableExpression(
                        wanted, probes.get(uses().indexOf(use)).tables()))));
    }

    /** Reads the rows in which every use has a candidate. Equal probes, as in a long IN list, share one cell. */
    private List<Map<Use, Cell>> read(List<TableExpression> wanted) {
        List<Probe> columns = new ArrayList<>();
        Map<Use, Integer> positions = new HashMap<>();
        for (List<Probe> alike : split(
                probes,
                probe -> List.of(
                        probe.use().operand(),
                        probe.candidates(),
                        probe.use().role().isBound()))) {
            alike.forEach(probe -> positions.putIfAbsent(probe.use(), columns.size()));
            columns.add(alike.get(0));
        }
        return reader.read(tables, wanted, columns).stream()
                .filter(row -> row.stream().noneMatch(cell -> cell.candidates().isEmpty()))
                .map(row -> Maps.transformValues(positions, row::get))
                .toList();
    }

    private static Collection<List<Probe>> split(List<Probe> probes, Function<Probe, Object> by) {
        return probes.stream()
                .collect(groupingBy(by, LinkedHashMap::new, toList()))
                .values();
    }

    private static List<Map<Use, Cell>> sideBySide(List<List<Map<Use, Cell>>> parts) {
        return IntStream.range(0, parts.stream().mapToInt(List::size).max().orElse(0))
                .mapToObj(index -> {
                    Map<Use, Cell> row = new HashMap<>();
                    parts.forEach(part -> row.putAll(part.get(index % part.size())));
                    return row;
                })
                .toList();
    }
}
