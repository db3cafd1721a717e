package dev.sqlverdict.app.bench;

import dev.sqlverdict.evidence.ModelSpending;
import dev.sqlverdict.report.SearchHistory;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Holds the runs of one proposer, asked in one way, over all repeats. */
public record BenchSeries(String proposer, Way way, List<Run> runs) {
    public enum Way {
        RULES,
        ONE_SHOT,
        LOOP
    }

    /** One search of the whole workload. It is cut short if some prompt was not sent. */
    public record Run(List<String> passed, boolean cutShort, double score, SearchHistory.Contribution contribution) {}

    String label() {
        return switch (way) {
            case RULES -> proposer;
            case ONE_SHOT -> proposer + ", one shot";
            case LOOP -> proposer + ", loop";
        };
    }

    boolean wasCutShort() {
        return runs.stream().anyMatch(Run::cutShort);
    }

    /** Counts the repeats in which the case passed. */
    long passes(String name) {
        return runs.stream().filter(run -> run.passed().contains(name)).count();
    }

    IntSummaryStatistics passed() {
        return runs.stream().mapToInt(run -> run.passed().size()).summaryStatistics();
    }

    DoubleSummaryStatistics scores() {
        return runs.stream().mapToDouble(Run::score).summaryStatistics();
    }

    int total(ToIntFunction<SearchHistory.Contribution> count) {
        return runs.stream().map(Run::contribution).mapToInt(count).sum();
    }

    /** Totals the spending. Only a model's or an agent's series has any. */
    ModelSpending spending() {
        return runs.stream()
                .flatMap(run -> Stream.ofNullable(run.contribution().spending()))
                .reduce(ModelSpending::plus)
                .orElseThrow();
    }
}
