package dev.sqlverdict.report;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * An existing index that the workload does not need. It may serve other statements, so dropping it is left to a person.
 *
 * @param finding how it relates to the index that can serve in its place, such as "duplicates orders_idx"
 */
public record NeedlessIndex(Change.DropIndex change, String finding, boolean exactDuplicate) {
    public String reason() {
        return "it " + finding + ", takes " + FigureFormat.bytes(change.index().bytes())
                + ", and nothing in the workload slows without it";
    }

    /** The note that takes this advice's place when there is an objection to the drop. */
    public String note(String objection) {
        return "the index " + change.index().name() + " " + finding + ", but " + objection;
    }

    /** Writes the end of a script: the drops, or the statements that undo them, as comments. */
    public static String commentedOut(List<NeedlessIndex> drops, Function<List<Change.Ddl>, String> script) {
        if (drops.isEmpty()) {
            return "";
        }
        List<String> lines = new ArrayList<>();
        lines.add("These indexes are not needed by the workload, which may not be all that uses them.");
        drops.forEach(drop -> lines.add(drop.change().index().name() + ": " + drop.reason() + "."));
        lines.addAll(List.of("To act on that, uncomment what follows.", ""));
        script.apply(Lists.transform(drops, NeedlessIndex::change)).lines().forEach(lines::add);
        return asComments(lines);
    }

    static String asComments(List<String> lines) {
        return lines.stream().map(line -> Quoting.comment(line).stripTrailing()).collect(joining("\n", "\n", "\n"));
    }
}
