package dev.sqlverdict.postgres.access;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.AccessReader;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.Access;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.evidence.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;

/** Reads accesses from verbose plans, and asks the planner how selective each of their conditions is alone. */
public record PostgresAccessReader(Runner runner) implements AccessReader {
    /** Fewer rows say too little about a filter to overrule the planner. */
    private static final double MIN_ROWS_TO_CORRECT = 1000;

    @Override
    public List<Access> read(Plan plan, Catalog catalog) {
        Node root = Node.of(plan);
        Map<Scan, Access> accesses = new LinkedHashMap<>();
        Scan.all(root, catalog).forEach(scan -> accesses.put(scan, access(scan, root)));
        List<Access> joined = new ArrayList<>();
        accesses.forEach((scan, access) -> joined.add(new Access(
                access.table(),
                access.rows(),
                access.conditions(),
                access.columns(),
                access.order(),
                new JoinReader(scan, classifier(scan), accesses).read(),
                access.work())));
        return joined;
    }

    private Access access(Scan scan, Node root) {
        Node node = scan.largest().node();
        List<String> sought = new ArrayList<>(node.details("Index Cond", "Recheck Cond"));
        if (!node.is("Bitmap Heap Scan")) {
            // A plan leaves out what a partial index guarantees.
            scan.largest().indexes().stream()
                    .map(index -> index.definition().predicate())
                    .filter(Objects::nonNull)
                    .forEach(sought::add);
        }
        List<Condition> conditions = new ArrayList<>(classifier(scan).read(sought));
        Access.Work work = work(scan, Condition.share(conditions));
        List<Condition> filters = classifier(scan).read(node.details("Filter"));
        // Among the rows that a join has picked, a filter may pass far more or fewer than in the table.
        boolean representative = node.measured() && conditions.stream().noneMatch(Condition::correlated);
        conditions.addAll(representative ? corrected(filters, work) : filters);

        OrderReader orders = new OrderReader(scan, work.rowsKept());
        Optional<Access.Order> order = orders.read();
        order.flatMap(orders::nearest).ifPresent(conditions::add);
        return new Access(
                scan.table(), scan.rows(), conditions, scan.columns(root), order.orElse(null), List.of(), work);
    }

    private static Access.Work work(Scan scan, double soughtShare) {
        double runs = scan.parts().stream()
                .mapToDouble(part -> part.node().runs())
                .reduce(scan.top().runs(), Math::max);
        double read = 0;
        double kept = 0;
        for (Scan.Part part : scan.parts()) {
            Node node = part.node();
            double weight = node.runs() / Math.max(1, runs);
            double removed = node.number("Rows Removed by Filter") + node.number("Rows Removed by Index Recheck");
            kept += weight * node.rows();
            read += weight
                    * (node.measured()
                            ? node.rows() + node.perRun(removed)
                            : part.table().rows() * soughtShare);
        }
        Node node = scan.largest().node();
        Access.Method method = node.is("Seq Scan")
                ? Access.Method.TABLE_SCAN
                : node.is("Index Only Scan") ? Access.Method.INDEX_ONLY : Access.Method.INDEX;
        return new Access.Work(method, scan.largest().indexes(), runs, read, kept);
    }

    /** Scales the selectivities to match the measured rows. If the planner guessed some, only those change. */
    private static List<Condition> corrected(List<Condition> filters, Access.Work work) {
        double read = work.rowsRead() * work.runs();
        double measured = Math.max(0.5, work.rowsKept() * work.runs()) / read;
        double estimated = Condition.share(filters);
        List<Condition> guessed =
                filters.stream().filter(PostgresAccessReader::isGuessed).toList();
        List<Condition> blamed = guessed.isEmpty() ? filters : guessed;
        if (read < MIN_ROWS_TO_CORRECT
                || Condition.share(blamed) >= 1
                || (work.rowsKept() == 0 && estimated < measured)) {
            return filters;
        }
        double power = Math.max(0, 1 + Math.log(measured / estimated) / Math.log(Condition.share(blamed)));
        return filters.stream()
                .map(filter -> blamed.contains(filter) ? rescaled(filter, power) : filter)
                .toList();
    }

    /** Raises the selectivity to the power. The arms of an OR follow in proportion, since each may get an index. */
    private static Condition rescaled(Condition filter, double power) {
        double share = Math.pow(filter.share(), power);
        List<List<Condition>> arms = new ArrayList<>();
        for (List<Condition> arm : filter.arms()) {
            double before = Condition.share(arm);
            double after = before * Math.min(1, share / filter.share());
            double armPower = before > 0 && before < 1 ? Math.log(after) / Math.log(before) : 1;
            arms.add(arm.stream().map(each -> rescaled(each, armPower)).toList());
        }
        return filter.withArms(arms).withShare(share);
    }

    private static boolean isGuessed(Condition condition) {
        return switch (condition.kind()) {
            case EQUAL, ANY_OF, NOT_EQUAL, RANGE, IS_NULL, NOT_NULL ->
                condition.key().column().isEmpty();
            default -> true;
        };
    }

    private PlanConditionClassifier classifier(Scan scan) {
        return new PlanConditionClassifier(
                scan, condition -> planSelectivity(scan.largest().table(), condition));
    }

    private OptionalDouble planSelectivity(Table table, String condition) {
        try {
            Plan plan = runner.plan(Call.of("SELECT FROM ONLY " + table.name().sql() + " WHERE " + condition));
            return OptionalDouble.of(Math.min(1, Math.max(1, plan.root().estimatedRows()) / Math.max(1, table.rows())));
        } catch (StatementFailure failure) {
            // Not all that EXPLAIN prints is SQL, and a table may be readable only through a view.
            return OptionalDouble.empty();
        }
    }
}
