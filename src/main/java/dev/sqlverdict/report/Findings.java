package dev.sqlverdict.report;

import dev.sqlverdict.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The results of judging a workload. A {@link Report} adds where the task ran and how long it took. */
public record Findings(
        List<QueryReport> queries,
        List<Advice> advice,
        List<Report.Part> parts,
        List<Drop> drops,
        List<String> notes,
        Course course) {
    /** Makes the findings of a task that does not search. */
    public Findings(
            List<QueryReport> queries,
            List<Advice> advice,
            List<Report.Part> parts,
            List<Drop> drops,
            List<String> notes) {
        this(queries, advice, parts, drops, notes, Course.NONE);
    }
    /** Adds the skipped statements, and sorts all into the order of their file. */
    public Findings with(List<Workload.Skipped> skipped) {
        return withReports(skipped.stream().map(QueryReport::skipped));
    }

    public Findings withReports(Stream<QueryReport> more) {
        List<QueryReport> all = Stream.concat(queries.stream(), more)
                .sorted(Comparator.comparing(query -> query.statement().line()))
                .toList();
        return new Findings(all, advice, parts, drops, notes, course);
    }
}
