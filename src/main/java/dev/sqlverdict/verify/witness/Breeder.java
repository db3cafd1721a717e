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
 * Makes the databases to try. A new one is made of scenes, each a set of rows that together pass one statement's joins and
 * filters, or just fail to. Databases on which the original returned rows are kept, and changed in small ways.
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
    private final Random random;
    private final List<Specimen> fertile = new ArrayList<>();
    private final List<Field> suspects;

    Breeder(Target target, Random random) {
        this.target = target;
        this.random = random;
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

    /** The kept databases, the smallest first, each with one value that is read replaced by one of another type. */
    Stream<Specimen> strays(Scratch scratch) {
        Multiset<Field> tried = HashMultiset.create();
        return kept().stream()
                .sorted(Comparator.comparing(specimen -> specimen.rows().size()))
                .flatMap(specimen -> specimen.rows().stream()
                        .flatMap(row -> target.constraints().table(row.table()).columns().stream()
                                .filter(column -> row.values().containsKey(column.name())
                                        && target.reads(new Field(row.table(), column.name())))
                                .filter(column ->
                                        tried.add(new Field(row.table(), column.name()), 1) < STRAY_ROWS_PER_COLUMN)
                                .flatMap(column ->
                                        scratch
                                                .strays(
                                                        column,
                                                        requireNonNull(
                                                                row.values().get(column.name())))
                                                .stream()
                                                .map(stray -> row.with(column.name(), stray)))
                                .map(changed -> specimen.with(specimen.rows().stream()
                                        .map(each -> each.equals(row) ? changed : each)
                                        .toList()))));
    }

    /** A database in which about so many rows are alike, or pass. */
    private Specimen crowded(int size) {
        int count = size + random.nextInt(5) - 1;
        if (random.nextInt(3) == 0 && count * target.demands().get(0).slots().size() <= MAX_ROWS_IN_SCENES) {
            return fresh(count + random.nextInt(size));
        }
        return grown(fertile.isEmpty() || random.nextBoolean() ? fresh(1 + random.nextInt(3)) : parent(), count - 1);
    }

    /** With so many more rows like one that it has. */
    Specimen grown(Specimen specimen, int more) {
        RowGenerator generator = generator();
        List<Row> rows = new ArrayList<>(specimen.rows());
        if (!rows.isEmpty()) {
            Row row = Collections.max(List.of(pick(rows), pick(rows)), Comparator.comparing(this::references));
            Set<String> varied = random.nextInt(3) == 0
                    ? Set.of()
                    : Sets.difference(
                            someRead(row, 1 + random.nextInt(3)),
                            target.constraints()
                                    .uniqueColumns(target.constraints().table(row.table())));
            copies(row, more, generator)
                    .forEach(copy -> rows.add(varied.isEmpty() ? copy : generator.vary(copy, varied)));
        }
        return finished(rows, specimen.parameters(), generator);
    }

    /** The smaller of two, since a change shows more surely among few rows. */
    private Specimen parent() {
        return Collections.min(
                List.of(pick(fertile), pick(fertile)),
                Comparator.comparing(specimen -> specimen.rows().size()));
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

    /** Now and then, two mentions of a table find the same row. */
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
            List<Table> heirs = target.constraints().heirs(target.constraints().table(row.table()));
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

    /** Rows like this one as far as its keys allow, or rising in one more column. */
    private List<Row> copies(Row row, int count, RowGenerator generator) {
        Set<String> columns = withKeyColumns(row, random.nextBoolean() ? someRead(row, 1) : Set.of());
        int skipped = random.nextInt(3) == 0 ? 0 : random.nextInt(20);
        return IntStream.rangeClosed(1, Math.max(1, count))
                .mapToObj(steps -> generator.step(row, columns, skipped + steps))
                .toList();
    }

    /** The given columns, and those others in which a copy of the row must differ to keep the table's keys. */
    Set<String> withKeyColumns(Row row, Set<String> given) {
        Table table = target.constraints().table(row.table());
        Set<String> columns = new HashSet<>(given);
        Set<String> referring = target.constraints().foreignKeys(table).stream()
                .flatMap(key -> key.columns().stream())
                .collect(toImmutableSet());
        target.constraints().uniqueColumns(table).stream()
                .filter(column -> !target.reads(new Field(row.table(), column)) && !referring.contains(column))
                .forEach(columns::add);
        table.keys().stream().filter(key -> Collections.disjoint(key, columns)).forEach(key -> columns.add(pick(key)));
        return columns;
    }

    /** Rows that refer to others are the ones of which there can be many. */
    private int references(Row row) {
        return target.constraints()
                .foreignKeys(target.constraints().table(row.table()))
                .size();
    }

    Set<String> someRead(Row row, int count) {
        List<String> read = target.constraints().table(row.table()).columns().stream()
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
