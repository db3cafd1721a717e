package dev.sqlverdict.postgres.copy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.ObjectId;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.sql.Quoting;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Samples the source's rows without breaking foreign keys. It lists in the sandbox the addresses and keys of the rows
 * that {@link SamplingPlan} draws, and then looks up missing parent rows on the source, in batches, until none is missing.
 */
final class ConsistentSample implements RowCopier.Selection {
    private static final String SCHEMA = "sqlverdict_sample";
    private static final int NAMED = 10;
    private static final int KEYS_PER_LOOKUP = 5_000;
    private static final int ROWS_PER_READ = 20_000;

    private final CopyTarget target;
    private final SourceTransaction source;
    private final SamplingPlan samplingPlan;
    private final Map<Long, Long> listed = new HashMap<>();
    private final Map<ObjectId, SamplingPlan.Family> sampled = new HashMap<>();

    ConsistentSample(SourceTransaction source, CopyTarget target, double share) {
        this.target = target;
        this.source = source;
        samplingPlan = new SamplingPlan(source.session(), target, share);
        source.allowScans();
        try (Session owner = target.openOwner()) {
            owner.execute("BEGIN;" + SourceTransaction.TEXT_FORMS + "SET LOCAL jit = off; CREATE SCHEMA " + SCHEMA);
            samplingPlan.families().forEach(family -> draw(owner, family));
            addMissingParents(owner);
            owner.execute("COMMIT");
        }
    }

    /** Whether any table is large enough to be sampled. */
    boolean partial() {
        return !sampled.isEmpty();
    }

    @Override
    public double share(SourceTable table) {
        SamplingPlan.Family family = sampled.get(table.id());
        return family == null ? 1 : share(family);
    }

    @Override
    public void read(SourceTable table, Session owner, Consumer<String> reader) {
        SamplingPlan.Family family = sampled.get(table.id());
        if (family == null) {
            RowCopier.ALL.read(table, owner, reader);
            return;
        }
        String after = "(0,0)";
        while (true) {
            List<String> places = owner.query(
                    "SELECT \"source row\" FROM %s WHERE \"source table\" = %s AND \"source row\" > '%s' ORDER BY 1 LIMIT %s"
                            .formatted(listTable(family), table.id().oid(), after, ROWS_PER_READ),
                    row -> row.getString(1));
            if (places.isEmpty()) {
                return;
            }
            after = Iterables.getLast(places);
            // Whichever of the two conditions the source scans by, it reads only these pages, and in their order.
            reader.accept("ctid BETWEEN '%s' AND '%s' AND ctid = ANY ('{\"%s\"}')"
                    .formatted(places.get(0), after, String.join("\",\"", places)));
        }
    }

    /** Drops the lists, and notes how much of each table was sampled. */
    void finish() {
        target.administrator().execute("DROP SCHEMA " + SCHEMA + " CASCADE");
        List<SamplingPlan.Family> large = samplingPlan.families().stream()
                .filter(family -> !family.whole())
                .sorted(Comparator.comparing(family -> -family.rows()))
                .toList();
        if (partial()) {
            List<String> shares = Lists.transform(large, family -> percent(share(family)) + "% of " + name(family));
            target.gaps()
                    .note(
                            "The sandbox holds a sample of the rows (" + CopyGaps.firstFew(shares, NAMED)
                                    + "), with statistics of its own. Times and index sizes are the sample's, and plans may differ from the source's.");
        }
        List<String> apart = large.stream()
                .filter(family -> !samplingPlan.isLinkedToOtherSample(family))
                .map(this::name)
                .toList();
        if (large.size() > 1 && !apart.isEmpty()) {
            target.gaps()
                    .note("No foreign key ties the sample of " + CopyGaps.firstFew(apart, NAMED)
                            + " to that of another table, so joins with it find too few rows.");
        }
    }

    private void draw(Session owner, SamplingPlan.Family family) {
        List<SamplingPlan.Key> keys = samplingPlan.keysToComplete();
        if (family.whole() && keys.stream().noneMatch(key -> key.child().root() == family.root())) {
            return;
        }
        target.progress()
                .report(
                        "Drawing the sample",
                        listed.size(),
                        samplingPlan.families().size(),
                        name(family));
        owner.execute("""
                CREATE UNLOGGED TABLE %s AS SELECT %s FROM (SELECT tableoid AS "source table", ctid AS "source row", * FROM %s) t WITH NO DATA;
                ALTER TABLE %1$s ADD "listed as" bigint GENERATED ALWAYS AS IDENTITY
                """.formatted(
                        listTable(family),
                        samplingPlan.columns(family),
                        family.filled().get(0).name()));
        add(owner, family, samplingPlan.firstDrawQuery(family));
        Stream.concat(
                        Stream.of(SamplingPlan.ROW_ADDRESS, "\"listed as\""),
                        keys.stream()
                                .filter(key -> key.parent().root() == family.root())
                                .map(key -> Quoting.identifiers(key.targets())))
                .distinct()
                .forEach(columns -> owner.execute("CREATE INDEX ON " + listTable(family) + " (" + columns + ")"));
        owner.execute("ANALYZE " + listTable(family));
        if (!family.whole()) {
            family.filled().forEach(table -> sampled.put(table.id(), family));
        }
    }

    /** Adds the missing parent rows. Each foreign key passes once over its child's list, which may grow meanwhile. */
    private void addMissingParents(Session owner) {
        List<SamplingPlan.Key> keys = samplingPlan.keysToComplete();
        long[] passed = new long[keys.size()];
        for (boolean moved = true; moved; ) {
            moved = false;
            for (int index = 0; index < keys.size(); index++) {
                SamplingPlan.Key key = keys.get(index);
                long end = Math.min(listed(key.child()), passed[index] + KEYS_PER_LOOKUP);
                if (end > passed[index]) {
                    target.progress()
                            .report("Finding the sample's parents", end, listed(key.child()), name(key.child()));
                    addParents(owner, key, passed[index], end);
                    passed[index] = end;
                    moved = true;
                }
            }
        }
    }

    private void addParents(Session owner, SamplingPlan.Key key, long after, long end) {
        String columns = Quoting.identifiers(key.columns());
        String children = listTable(key.child());
        String parents = listTable(key.parent());
        List<String> missing = owner.query(
                "SELECT DISTINCT %s FROM %s c WHERE \"listed as\" > %s AND \"listed as\" <= %s AND %s AND NOT EXISTS (SELECT FROM %s p WHERE %s)"
                        .formatted(columns, children, after, end, key.notNullCondition(), parents, key.condition()),
                row -> {
                    StringJoiner values = new StringJoiner(", ", "(", ")");
                    for (int index = 0; index < key.columns().size(); index++) {
                        values.add(Quoting.literal(row.getString(index + 1)) + "::"
                                + key.child().field(key.columns().get(index)).type());
                    }
                    return values.toString();
                });
        if (!missing.isEmpty()) {
            // OFFSET keeps each lookup on the key's index. A join might scan the whole parent for every batch.
            add(
                    owner,
                    key.parent(),
                    "SELECT found.* FROM (VALUES %s) c(%s), LATERAL (SELECT * FROM (%s) p WHERE %s OFFSET 0) found"
                            .formatted(
                                    String.join(", ", missing),
                                    columns,
                                    samplingPlan.allRowsQuery(key.parent()),
                                    key.condition()));
        }
    }

    private void add(Session owner, SamplingPlan.Family family, String query) {
        try {
            long rows = source.pipe(
                            "COPY (" + query + ") TO STDOUT",
                            owner,
                            "COPY %s (%s) FROM STDIN".formatted(listTable(family), samplingPlan.columns(family)),
                            bytes -> {})
                    .endCopy();
            listed.merge(family.root(), rows, Long::sum);
        } catch (SQLException refusal) {
            // The server's message is left out, since it may quote a value.
            throw new Failure(
                    "the sandbox refused the keys of " + name(family) + " with SQLSTATE " + refusal.getSQLState(),
                    refusal);
        }
    }

    private long listed(SamplingPlan.Family family) {
        return listed.getOrDefault(family.root(), 0L);
    }

    private double share(SamplingPlan.Family family) {
        double rows = SamplingPlan.likelyRows(family.filled());
        return Math.min(1, listed(family) / Math.max(1, rows));
    }

    private String name(SamplingPlan.Family family) {
        ObjectId root = ObjectId.relation(family.root());
        return target.structure().table(root).orElseThrow().name().sql();
    }

    private static String percent(double share) {
        return BigDecimal.valueOf(100 * share)
                .round(new MathContext(2))
                .stripTrailingZeros()
                .toPlainString();
    }

    private static String listTable(SamplingPlan.Family family) {
        return SCHEMA + ".rows_" + family.root();
    }
}
