package dev.sqlverdict.verify.witness;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Scratch;
import dev.sqlverdict.engine.SessionTime;
import dev.sqlverdict.evidence.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares two statements on many tiny generated databases. It reads the schema, but no statistics. */
public final class WitnessSearch {
    /** The share of a full search that each other moment or time zone gets. */
    private static final double EFFORT_AT_OTHER_TIMES = 0.15;

    /** Writes get less effort, as their changes are slow to find. Their rewritten parts are searched as queries. */
    private static final double EFFORT_FOR_WRITES = 0.3;

    private final Scratch scratch;
    private final Catalog catalog;
    private final long seed;

    public WitnessSearch(Scratch scratch, Catalog catalog) {
        this(scratch, catalog, 1);
    }

    /** One seed gives the same databases every time. */
    public WitnessSearch(Scratch scratch, Catalog catalog, long seed) {
        this.scratch = scratch;
        this.catalog = catalog;
        this.seed = seed;
    }

    /** Compares the calls, with a witness if they differ. Their values are optional samples of the placeholders. */
    public Comparison compare(Call original, Call rewritten) {
        try {
            ParsedCall first = parsed(original);
            ParsedCall second = parsed(rewritten);
            Hunt hunt = new Hunt(scratch, catalog, first, second, seed, scratch.copyTime());
            return hunt.withColumns(compareRows(hunt, first, second));
        } finally {
            scratch.setTime(scratch.copyTime());
        }
    }

    private ParsedCall parsed(Call call) {
        return ParsedCall.of(call, catalog.dialect());
    }

    private Comparison compareRows(Hunt first, ParsedCall original, ParsedCall rewritten) {
        if (original.call().allChanges()) {
            first.breed(EFFORT_FOR_WRITES);
            return first.refutation().orElseGet(() -> agreement(List.of(first), ""));
        }
        Thresholds thresholds = first.thresholds();
        String scaling = "with " + thresholds.scaling() + " in both statements";
        List<SessionTime> otherTimes = otherTimes(first);
        List<Hunt> asWritten = new ArrayList<>();
        List<Hunt> scaled = new ArrayList<>();
        for (int index = 0; index <= otherTimes.size() && asWritten.stream().noneMatch(Hunt::gaveUp); index++) {
            SessionTime time = index == 0 ? scratch.copyTime() : otherTimes.get(index - 1);
            long ownSeed = seed + 2L * index;
            Hunt hunt = index == 0 ? first : new Hunt(scratch, catalog, original, rewritten, ownSeed, time);
            search(hunt, index == 0, thresholds.anyLarge() && index == 0 ? 0.5 : 1);
            asWritten.add(hunt);
            if (hunt.refutation().isPresent()) {
                return hunt.refutation().get();
            } else if (!thresholds.anyLarge() || (index > 0 && hunt.isTelling())) {
                continue;
            }
            ParsedCall smallOriginal = parsed(thresholds.scaled(original));
            ParsedCall smallRewrite = parsed(thresholds.scaled(rewritten));
            Hunt small = new Hunt(scratch, catalog, smallOriginal, smallRewrite, ownSeed + 1, time);
            search(small, index == 0, 0.7);
            scaled.add(small);
            if (small.refutation().isPresent()) {
                // Scaling may break what an exact rewrite rests on, so only a database for the statements as written
                // refutes them.
                hunt.enlarge(small);
                return hunt.refutation()
                        .orElse(Comparison.inconclusive("the results differ " + scaling
                                + ", but no database was found that shows it for them as written"));
            }
        }
        int scaledDatabases = scaled.stream().mapToInt(Hunt::agreeing).sum();
        String remark = scaled.isEmpty() ? "" : ", " + scaledDatabases + " of them " + scaling;
        return agreement(
                ImmutableList.copyOf(Iterables.concat(asWritten, scaled)), remark + variety(first, otherTimes));
    }

    private static void search(Hunt hunt, boolean atCopyTime, double effort) {
        if (atCopyTime) {
            hunt.run(effort);
        } else {
            hunt.breed(effort * EFFORT_AT_OTHER_TIMES);
        }
    }

    /** Returns other moments and zones to try, if the statements depend on the clock or the time zone. */
    private List<SessionTime> otherTimes(Hunt hunt) {
        return Stream.concat(
                        hunt.readsClock() ? OtherTimes.days(scratch.copyTime()) : Stream.empty(),
                        hunt.readsZone() ? OtherTimes.zones(scratch.copyTime(), scratch.otherZones()) : Stream.empty())
                .toList();
    }

    private String variety(Hunt hunt, List<SessionTime> otherTimes) {
        long zones = Stream.concat(Stream.of(scratch.copyTime()), otherTimes.stream())
                .map(SessionTime::zone)
                .distinct()
                .count();
        return (hunt.readsClock() ? ", at " + (otherTimes.size() + 1) + " moments" : "")
                + (zones > 1 ? ", in " + zones + " time zones" : "");
    }

    private static Comparison agreement(List<Hunt> hunts, String remark) {
        int databases = hunts.stream().mapToInt(Hunt::agreeing).sum();
        Optional<String> obstacle =
                hunts.stream().flatMap(hunt -> hunt.obstacle().stream()).findFirst();
        if (hunts.stream().anyMatch(Hunt::gaveUp)) {
            return Comparison.inconclusive("a statement does not finish on generated databases");
        } else if (hunts.stream().noneMatch(Hunt::isTelling)) {
            return Comparison.inconclusive("no generated database made the original return a row"
                    + obstacle.map(reason -> " that counts: " + reason).orElse(""));
        } else if (hunts.stream().anyMatch(Hunt::missedClauses)) {
            return Comparison.inconclusive("no difference in " + databases
                    + " generated databases, but their rows could not be aimed at a query in syntax that sqlverdict does not know,"
                    + " or at one that a routine builds from strings");
        }
        int arbitrary = hunts.stream().mapToInt(Hunt::arbitrary).sum();
        return Comparison.same("no difference in " + databases + " generated databases" + remark
                + (arbitrary == 0 ? "" : "; on " + arbitrary + " more the original disagrees with itself"));
    }
}
