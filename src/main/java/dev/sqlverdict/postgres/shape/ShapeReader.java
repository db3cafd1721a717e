package dev.sqlverdict.postgres.shape;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.generate.bulk.ColumnShape;
import dev.sqlverdict.generate.bulk.Selectivity;
import dev.sqlverdict.generate.bulk.TableShape;
import dev.sqlverdict.postgres.access.PlanConditions;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.catalog.Types;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.ExtendedStatistics;
import dev.sqlverdict.postgres.copy.Original;
import dev.sqlverdict.postgres.copy.structure.Definition;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.copy.structure.Structure;
import dev.sqlverdict.postgres.run.ExplainOutput;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.SqlWords;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a {@link Shape} from a source. Its statistics hold real values, which must not leave this class. */
final class ShapeReader {
    private final Original original;
    private final Session session;
    private final Probe probe;
    private final Types types;

    ShapeReader(Original original) {
        this.original = original;
        session = original.session();
        probe = new Probe(session, original.blueprint());
        types = Types.read(session);
    }

    Shape read(List<Call> calls) {
        Map<String, Plan> plans = new LinkedHashMap<>();
        List<String> statements = calls.stream().map(Call::filledSql).distinct().toList();
        statements.forEach(statement -> probe.plan(statement).ifPresent(plan -> plans.put(statement, plan)));
        PlanConditions found = PlanConditions.of(plans.values());
        Set<String> literals = literals(statements);
        List<SourceTable> tables = List.copyOf(original.blueprint().structure().tables());
        return new Shape(
                tables.stream()
                        .map(table ->
                                table(table, List.copyOf(found.conditions().get(table.name())), literals))
                        .toList(),
                List.copyOf(found.joins()),
                plans.entrySet().stream()
                        .map(plan -> new Shape.SourcePlan(plan.getKey(), ExplainOutput.steps(plan.getValue())))
                        .toList(),
                ExtendedStatistics.read(session, tables));
    }

    private TableShape table(SourceTable table, List<Selectivity> conditions, Set<String> literals) {
        boolean counted =
                table.storesRows() && (!conditions.isEmpty() || table.size().rows() < 0);
        Optional<Probe.Counts> counts = counted ? probe.count(table, conditions) : Optional.empty();
        long rows = counts.filter(each -> each.whole() || table.size().rows() < 0)
                .map(Probe.Counts::rows)
                .orElse(Math.max(0, Math.round(table.size().rows())));
        List<Selectivity> selectivities =
                counts.map(Probe.Counts::selectivities).orElse(conditions);
        if (selectivities.stream().anyMatch(each -> each.share() == Selectivity.UNKNOWN)) {
            String note = "Some conditions on %s could not be counted on the source,"
                    + " so they may select another share of the generated rows.";
            original.gaps().note(note.formatted(table.name()));
        }
        Set<String> spelled = Sets.union(
                literals,
                conditions.stream()
                        .flatMap(each -> Stream.ofNullable(each.equality()))
                        .flatMap(equality -> equality.constants().stream())
                        .collect(toImmutableSet()));
        ListMultimap<String, String> limits = Selectivity.limits(conditions, Dialect.POSTGRESQL);
        List<Map.Entry<String, ColumnShape>> columns = session.query(
                Resource.text(ShapeReader.class, "columns.sql"),
                row -> Map.entry(
                        row.getString("name"),
                        ColumnShape.of(
                                types.withOid(row.getLong("type")).orElseThrow(),
                                CatalogReader.statistics(row),
                                rows,
                                spelled,
                                limits.get(row.getString("name")),
                                original.blueprint().moment())),
                rows,
                table.id().oid());
        if (columns.isEmpty() && table.storesRows() && table.size().rows() > 0 && !conditions.isEmpty()) {
            original.gaps()
                    .note("The source shows no statistics of " + table.name() + ", so only its size is the source's.");
        }
        return new TableShape(table.name(), rows, ImmutableMap.copyOf(columns), selectivities);
    }

    /** The literals of the workload and of the schema. */
    private Set<String> literals(List<String> statements) {
        Structure structure = original.blueprint().structure();
        return Streams.concat(
                        statements.stream(),
                        structure.definitions(Definition.Kind.values()).stream().flatMap(each -> each.steps().stream()),
                        structure.tables().stream().flatMap(table -> table.attachments().stream()))
                .flatMap(text -> SqlWords.of(text).literals().stream())
                .collect(toImmutableSet());
    }
}
