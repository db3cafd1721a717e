package dev.sqlverdict.report;

import dev.sqlverdict.evidence.BuildCost;
import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.evidence.JudgedProposal;
import dev.sqlverdict.evidence.WriteBalance;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One chosen change.
 *
 * @param build absent for a rewrite or a setting
 * @param writes the write cost of an index, if a write could be tried
 * @param statements the statements that use the change
 * @param earnedMillis its share of the time that they save, over all their calls
 * @param needsRewrite whether only rewritten statements use it
 * @param proven false if it gained only on data that does not represent the source
 */
public record AdvisedChange(
        Change change,
        @Nullable BuildCost build,
        @Nullable WriteBalance writes,
        List<String> statements,
        double earnedMillis,
        boolean needsRewrite,
        boolean proven) {
    public static Proposal proven(List<AdvisedChange> advice) {
        return new Proposal(advice.stream()
                .filter(AdvisedChange::proven)
                .map(AdvisedChange::change)
                .toList());
    }

    public AdvisedChange unproven() {
        return new AdvisedChange(change, build, writes, statements, earnedMillis, needsRewrite, false);
    }
    /** Works out what each change of a confirmed proposal does for the statements that use it. */
    public static List<AdvisedChange> of(JudgedProposal confirmed, List<QueryReport> queries) {
        List<AdvisedChange> advice = new ArrayList<>();
        Proposal proposal = confirmed.proposal();
        for (Change change : proposal.changes()) {
            List<QueryReport> served = queries.stream()
                    .filter(query -> query.changes().contains(change))
                    .toList();
            List<String> names = served.stream().map(QueryReport::name).toList();
            BuildCost build = change instanceof Change.Ddl ddl
                    ? confirmed.evidence().builds().get(ddl)
                    : null;
            WriteBalance writes = change instanceof Change.AddIndex index
                    ? confirmed.evidence().writes().get(index)
                    : null;
            double earned = served.stream()
                    .mapToDouble(query -> query.savedMillis() / query.changes().size())
                    .sum();
            boolean needsRewrite = change instanceof Change.AddIndex
                    && !names.isEmpty()
                    && names.stream().allMatch(name -> proposal.rewrite(name).isPresent());
            advice.add(new AdvisedChange(change, build, writes, names, earned, needsRewrite, true));
        }
        return List.copyOf(advice);
    }

    /** Returns the bytes that the change takes, or frees if negative. */
    public long bytes() {
        return build == null ? 0 : build.bytes();
    }

    public double earnedMillisPerMegabyte() {
        return earnedMillis / Math.max(1, bytes()) * (1 << 20);
    }

    /** Sentences that tell a reader of the proposal file why it is there. */
    List<String> inWords() {
        if (change instanceof Change.Rewrite rewrite) {
            return Stream.concat(
                            Stream.of(rewrite.why()),
                            rewrite.restsOn().stream().map(constraint -> "Rests on: " + constraint))
                    .filter(sentence -> !sentence.isEmpty())
                    .toList();
        }
        if (change instanceof Change.Local || statements.isEmpty()) {
            return List.of();
        }
        String purpose = "For " + String.join(", ", statements) + (needsRewrite ? ", once rewritten" : "")
                + (bytes() > 0 ? ": " + FigureFormat.bytes(bytes()) : "") + ".";
        return writes == null ? List.of(purpose) : List.of(purpose, "Writes: " + writes.sentence() + ".");
    }
}
