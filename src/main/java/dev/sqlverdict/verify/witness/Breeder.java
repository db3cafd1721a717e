package dev.sqlverdict.verify.witness;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.Scratch;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.generate.Field;
import dev.sqlverdict.generate.Goal;
import dev.sqlverdict.generate.Row;
import dev.sqlverdict.generate.RowGenerator;
import dev.sqlverdict.generate.Slot;
import dev.sqlverdict.generate.Style;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates the candidate databases. A new one consists of scenes: sets of rows that together pass one statement's
 * joins and filters, or narrowly fail them. Databases on which the original returned rows are kept and mutated.
 */
final class Breeder {
    private static final List<Integer> SCENES = List.of(1, 1, 2, 2, 3, 4, 6);
    private static final List<Double> SHARING = List.of(0.0, 0.3, 0.6, 0.9);
    private static final List<Double> NULLS = List.of(0.0, 0.0, 0.1, 0.3, 0.6);
    private static final int USUAL_CROWD = 4;
    private static final int MAX_ROWS_IN_SCENES = 400;
    private static final int STRAY_ROWS_PER_COLUMN = 30;
    private static final int MAX_ROWS_KEPT = 80;

    private final Target target;
    private final Constraints constraints;
    private final Random random;
    private final List<Specimen> fertile = new ArrayList<>();
    private final List<Field> suspects;

    Breeder(Target target, Random random) {
        this.target = target;
        this.random = random;
        constraints = target.constraints();
        suspects = target.distinctive().stream()
                .flatMap(leaf -> leaf.fields().stream())
                .toList();
    }

    void keep(Specimen specimen) {
        if (specimen.rows().size() <= MAX_ROWS_KEPT || fertile.isEmpty()) {
            fertile.add(specimen);
        }
    }

    List<Specimen> kept() {
        return List.copyOf(fertile);
    }

    Specimen next() {
        List<Integer> sizes = target.thresholds().upTo(2 * Thresholds.SMALL);
        Specimen specimen;
        if (random.nextInt(sizes.isEmpty() ? 12 : 3) == 0) {
            specimen = crowded(sizes.isEmpty() ? USUAL_CROWD : pick(sizes));
        } else {
            specimen = fertile.isEmpty() || random.nextInt(5) < 2 ? fresh(pick(SCENES)) : changed(parent());
        }
        return random.nextInt(4) == 0 ? changed(specimen) : specimen;
    }

    /** Returns the kept databases, smallest first, each with one relevant value replaced by one of another type. */
    Stream<Specimen> strays(Scratch scratch) {
        Multiset<Field> tried = HashMultiset.create();
        return kept().stream()
                .sorted(Specimen.BY_SIZE)
                .flatMap(specimen -> specimen.rows().stream()
                        .flatMap(
                                row -> mistyped(row, scratch, tried).map(changed -> specimen.replacing(row, changed))));
    }

    private Stream<Row> mistyped(Row row, Scratch scratch, Multiset<Field> tried) {
        List<Row> changed = new ArrayList<>();
        for (Column column : table(row).columns()) {
            Field field = new Field(row.table(), column.name());
            String value = row.values().get(column.name());
            if (value != null && target.reads(field) && tried.add(field, 1) < STRAY_ROWS_PER_COLUMN) {
                scratch.strays(column, value).forEach(stray -> changed.add(row.with(column.name(), stray)));
            }
        }
        return changed.stream();
    }

    /** Returns a database in which about {@code size} rows are alike or pass the filters. */
    private Specimen crowded(int size) {
        int count = size + random.nextInt(5) - 1;
        if (random.nextInt(3) == 0 && count * target.demands().get(0).slots().size() <= MAX_ROWS_IN_SCENES) {
            return fresh(count + random.nextInt(size));
        }
        return grown(fertile.isEmpty() || random.nextBoolean() ? fresh(1 + random.nextInt(3)) : parent(), count - 1);
    }

    /** Returns the database with {@code more} near copies of one of its rows. */
    Specimen grown(Specimen specimen, int more) {
        RowGenerator generator = generator();
        List<Row> rows = new ArrayList<>(specimen.rows());
        if (!rows.isEmpty()) {
            Row row = Collections.max(List.of(pick(rows), pick(rows)), Comparator.comparing(this::references));
            Set<String> varied = random.nextInt(3) == 0
                    ? Set.of()
                    : Sets.difference(someRead(row, 1 + random.nextInt(3)), constraints.uniqueColumns(table(row)));
            copies(row, more, generator)
                    .forEach(copy -> rows.add(varied.isEmpty() ? copy : generator.vary(copy, varied)));
        }
        return finished(rows, specimen.parameters(), generator);
    }

    /** Picks the smaller of two kept databases, since a mutation shows more surely among few rows. */
    private Specimen parent() {
        return Collections.min(List.of(pick(fertile), pick(fertile)), Specimen.BY_SIZE);
    }

    Specimen fresh(int scenes) {
        RowGenerator generator = generator();
        Slot parameters = target.parameters().slot();
        Map<Slot, Row> given = new HashMap<>();
        for (int scene = 0; scene < scenes; scene++) {
            Target.Demand demand = pick(target.demands());
            List<Goal> goals = new ArrayList<>(Goal.towards(demand.condition(), true, random));
            boolean flawed = random.nextInt(fertile.isEmpty() ? 6 : 2) == 0;
            boolean incomplete = flawed && random.nextInt(3) == 0;
            if (flawed && !incomplete && !goals.isEmpty()) {
                missOne(goals);
            }
            goals.addAll(0, target.parameters().goals(random));
            List<Slot> slots = Lists.asList(parameters, demand.slots().toArray(Slot[]::new));
            Map<Slot, Row> rows = generator.make(slots, goals, given, twins(demand));
            given.put(parameters, requireNonNull(rows.remove(parameters)));
            if (incomplete && !rows.isEmpty()) {
                rows.remove(pick(demand.slots()));
            }
            rows.values().forEach(generator::add);
        }
        return target.specimen(generator.finish(), requireNonNull(given.get(parameters)));
    }

    private void missOne(List<Goal> goals) {
        List<Goal> distinctive = goals.stream()
                .filter(goal -> target.distinctive().contains(goal.leaf()))
                .toList();
        Goal goal = pick(distinctive.isEmpty() || random.nextInt(4) == 0 ? goals : distinctive);
        goals.removeIf(goal::equals);
        goals.add(0, goal.missed());
    }

    /** Picks, at random, pairs of slots that are to hold the same row. */
    private List<List<Slot>> twins(Target.Demand demand) {
        List<Slot> slots = demand.slots();
        if (slots.isEmpty() || random.nextInt(5) > 0) {
            return random.nextInt(3) == 0 ? demand.repeated() : List.of();
        }
        Slot one = pick(slots);
        return List.of(List.of(
                one,
                pick(slots.stream()
                        .filter(slot -> slot.table().name().equals(one.table().name()))
                        .toList())));
    }

    private Specimen changed(Specimen specimen) {
        RowGenerator generator = generator();
        List<Row> rows = new ArrayList<>(specimen.rows());
        for (int changes = 1 + random.nextInt(3); changes > 0 && !rows.isEmpty(); changes--) {
            Field suspect = suspects.isEmpty() || random.nextInt(3) == 0 ? null : pick(suspects);
            List<Row> choice = rows.stream()
                    .filter(row -> suspect != null && row.table().equals(suspect.table()))
                    .toList();
            Row row = pick(choice.isEmpty() ? rows : choice);
            List<Table> heirs = constraints.heirs(table(row));
            if (!heirs.isEmpty() && random.nextBoolean()) {
                rows.add(generator.inherited(row, pick(heirs)));
            }
            Set<String> columns = suspect == null || choice.isEmpty() ? someRead(row, 1) : Set.of(suspect.column());
            switch (random.nextInt(8)) {
                case 0, 1 -> rows.set(rows.indexOf(row), generator.vary(row, columns));
                case 2 -> rows.addAll(copies(row, 1 + random.nextInt(2), generator));
                case 3, 4 -> copies(row, 1, generator).forEach(copy -> rows.add(generator.vary(copy, columns)));
                case 5 -> rows.add(generator.vary(pick(copies(row, 1, generator)), someRead(row, 3)));
                case 6 -> rows.remove(row);
                default -> {
                    if (random.nextBoolean()) {
                        rows.removeIf(other -> other.table().equals(row.table()));
                    } else {
                        rows.addAll(pick(fertile.isEmpty() ? List.of(specimen) : fertile)
                                .rows());
                    }
                }
            }
        }
        return finished(rows, specimen.parameters(), generator);
    }

    /** Returns copies of the row that differ in its keys, and sometimes in one more column. */
    private List<Row> copies(Row row, int count, RowGenerator generator) {
        Set<String> columns = withKeyColumns(row, random.nextBoolean() ? someRead(row, 1) : Set.of());
        int skipped = random.nextInt(3) == 0 ? 0 : random.nextInt(20);
        return IntStream.rangeClosed(1, Math.max(1, count))
                .mapToObj(steps -> generator.step(row, columns, skipped + steps))
                .toList();
    }

    /** Adds to the given columns those in which a copy of the row must differ to keep the keys unique. */
    Set<String> withKeyColumns(Row row, Set<String> given) {
        Table table = table(row);
        Set<String> columns = new HashSet<>(given);
        Set<String> referring = constraints.foreignKeys(table).stream()
                .flatMap(key -> key.columns().stream())
                .collect(toImmutableSet());
        constraints.uniqueColumns(table).stream()
                .filter(column -> !target.reads(new Field(row.table(), column)) && !referring.contains(column))
                .forEach(columns::add);
        table.keys().stream().filter(key -> Collections.disjoint(key, columns)).forEach(key -> columns.add(pick(key)));
        return columns;
    }

    /** Counts the table's foreign keys. Child rows are the better ones to multiply. */
    private int references(Row row) {
        return constraints.foreignKeys(table(row)).size();
    }

    private Table table(Row row) {
        return constraints.table(row.table());
    }

    Set<String> someRead(Row row, int count) {
        List<String> read = table(row).columns().stream()
                .map(Column::name)
                .filter(column -> target.reads(new Field(row.table(), column)))
                .toList();
        return read.isEmpty()
                ? Set.of()
                : Stream.generate(() -> pick(read)).limit(count).collect(toImmutableSet());
    }

    Specimen finished(List<Row> rows, Row parameters, RowGenerator generator) {
        rows.forEach(generator::add);
        return target.specimen(generator.finish(), parameters);
    }

    RowGenerator generator() {
        return target.generator(new Style(pick(SHARING), pick(NULLS)), random);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
