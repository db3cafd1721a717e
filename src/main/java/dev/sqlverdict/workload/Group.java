package dev.sqlverdict.workload;

import dev.sqlverdict.workload.Shape.Slot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects the statements that differ only in values. It keeps a few samples, and notes which values vary. */
final class Group {
    private static final int MAX_SAMPLES = 3;
    private static final int OVERHEAD_CHARACTERS = 250;

    private final Occurrence first;
    private final int[] firstValues;
    private final BitSet varying = new BitSet();
    private final Map<Integer, Occurrence> samples = new LinkedHashMap<>();
    private final Map<Grouping.EntryKind, Double> calls = new EnumMap<>(Grouping.EntryKind.class);
    private final Map<Grouping.EntryKind, Double> milliseconds = new EnumMap<>(Grouping.EntryKind.class);
    private @Nullable Occurrence slowest;
    private double slowestMilliseconds;
    private long characters;
    private long occurrences;

    Group(Occurrence first, Shape shape) {
        this.first = first;
        characters = OVERHEAD_CHARACTERS + (long) first.characters();
        firstValues = shape.places().stream().mapToInt(Group::hash).toArray();
    }

    /** Returns whether the occurrence has a value for every placeholder, and so can be a sample. */
    boolean add(Occurrence occurrence, Shape shape) {
        occurrences++;
        int values = 0;
        boolean complete = true;
        for (int place = 0; place < firstValues.length; place++) {
            List<Slot> slots = shape.places().get(place);
            if (hash(slots) != firstValues[place]) {
                varying.set(place);
            }
            for (Slot slot : slots) {
                String value = Template.value(slot, occurrence);
                complete &= value != null;
                values = values * 1_000_003 + Objects.hashCode(value);
            }
        }
        if (complete && samples.size() < MAX_SAMPLES && samples.putIfAbsent(values, occurrence) == null) {
            characters += occurrence.characters();
        }
        return complete;
    }

    void count(Grouping.EntryKind entryKind, double moreCalls, double moreMilliseconds) {
        calls.merge(entryKind, moreCalls, Double::sum);
        milliseconds.merge(entryKind, moreMilliseconds, Double::sum);
    }

    boolean isSlowest(double time) {
        return time > slowestMilliseconds;
    }

    void keepAsSlowest(Occurrence sample, double time) {
        characters += sample.characters() - (slowest == null ? 0 : slowest.characters());
        slowest = sample;
        slowestMilliseconds = time;
    }

    double calls() {
        return calls.values().stream().reduce(0.0, Math::max);
    }

    double milliseconds() {
        return milliseconds.values().stream().reduce(0.0, Math::max);
    }

    Occurrence first() {
        return first;
    }

    /** Estimates the memory that the group holds. */
    long characters() {
        return characters;
    }

    Statement statement(String name) {
        List<Occurrence> kept = new ArrayList<>(samples.values());
        if (slowest != null && !kept.contains(slowest)) {
            kept.add(Math.min(1, kept.size()), slowest);
        }
        Template template = new Template(
                kept.isEmpty()
                        ? List.of(first)
                        : kept.stream().limit(MAX_SAMPLES).toList(),
                varying);
        return new Statement(
                name, template.sql(), first.line(), calls() > 0 ? calls() : 1, template.samples(), occurrences);
    }

    private static int hash(List<Slot> slots) {
        int hash = 1;
        for (Slot slot : slots) {
            hash = hash * 1_000_003 + slot.text().hashCode();
        }
        return hash;
    }
}
