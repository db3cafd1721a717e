package dev.sqlverdict.sqlite.access;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.AccessReader;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.TableAccess;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sqlite.run.SqlitePlanReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Pairs each table of a statement with its line in the plan, and derives row counts from selectivities. */
public record SqliteAccessReader(ShareCounter counter) implements AccessReader {
    /** A plan node that reads a table or a subquery, and whether one of its siblings is a sort. */
    private record Line(int position, Plan.Node step, boolean sorted) {}

    @Override
    public List<TableAccess> read(Plan plan, Catalog catalog) {
        List<Line> lines = new ArrayList<>();
        collect(plan.root(), lines);
        IdentityHashMap<QueryBlock, Double> rows = new IdentityHashMap<>();
        List<TableAccess> accesses = new ArrayList<>();
        for (QueryBlock block :
                QueryBlock.all(plan.root().detail(SqlitePlanReader.QUERY).get(0), catalog)) {
            Map<Line, FromItem> order = new TreeMap<>(Comparator.comparing(Line::position));
            block.select().from().forEach(entry -> take(entry, lines).ifPresent(line -> order.put(line, entry)));
            NestedLoops loops = new NestedLoops(
                    block,
                    counter,
                    rows.getOrDefault(block.outer(), 1.0),
                    order.keySet().stream().anyMatch(Line::sorted));
            order.forEach((line, entry) -> {
                List<TableAccess> found = loops.enter(entry, line.step());
                if (!SqlitePlanReader.readsVirtualTable(line.step())) {
                    accesses.addAll(found);
                }
            });
            rows.put(
                    block,
                    Math.min(
                            loops.rows(),
                            block.outer() == null
                                            && block.select().page().order().isEmpty()
                                    ? Math.max(1, WantedOrder.rows(block))
                                    : Double.MAX_VALUE));
        }
        return accesses;
    }

    private static void collect(Plan.Node parent, List<Line> lines) {
        boolean sorted =
                parent.children().stream().anyMatch(node -> node.operation().startsWith("USE TEMP B-TREE"));
        for (Plan.Node node : parent.children()) {
            if (node.alias() != null) {
                lines.add(new Line(lines.size(), node, sorted));
            } else {
                collect(node, lines);
            }
        }
    }

    /** Removes and returns the entry's line. There is none if the plan omits the table or leaves a subquery unnamed. */
    private static Optional<Line> take(FromItem entry, List<Line> lines) {
        Optional<Line> found = lines.stream()
                .filter(line -> entry.relation().name().equals(line.step().alias()))
                .min(Comparator.comparing(line -> !Objects.equals(
                        line.step().table(), entry.table().map(Table::name).orElse(null))));
        found.ifPresent(lines::remove);
        return found;
    }
}
