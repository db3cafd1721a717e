package dev.sqlverdict.report;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.sqlverdict.evidence.Figures;
import dev.sqlverdict.evidence.Spending;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Formats the history of a search for a terminal. */
final class CourseText {
    private static final int MAX_ROUNDS = 30;
    private static final int MAX_STEP_WIDTH = 70;

    private CourseText() {}

    static String rounds(Course course) {
        if (course.rounds().isEmpty()) {
            return "";
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("round", "score", "proposer", "query", "step"));
        rows.add(List.of("0", Figures.score(course.start()), "", "", ""));
        for (Course.Round round : Iterables.limit(course.rounds(), MAX_ROUNDS)) {
            rows.add(List.of(
                    String.valueOf(rows.size() - 1),
                    Figures.score(round.score()),
                    round.proposer(),
                    round.statement(),
                    Ascii.truncate(Course.label(round.step()), MAX_STEP_WIDTH, "...")));
        }
        if (course.rounds().size() > MAX_ROUNDS) {
            rows.add(List.of("...", "", "", "", course.rounds().size() - MAX_ROUNDS + " more in report.json"));
        }
        rows.add(List.of("chosen", Figures.score(course.end()), "", "", ""));
        return TextTable.of(rows, 0, 1);
    }

    /** Lists what each model or agent proposed and spent. Rules spend nothing, and are left out. */
    static String proposers(Course course) {
        List<String> lines = new ArrayList<>();
        for (Course.Contribution share : course.proposers()) {
            Spending spending = share.spending();
            if (spending != null) {
                lines.add(share.proposer() + ": " + account(share, spending));
                spending.problems().forEach(problem -> lines.add(share.proposer() + ": " + problem));
            }
        }
        return lines.stream().map(line -> TextTable.oneLine(line) + "\n").collect(joining());
    }

    private static String account(Course.Contribution share, Spending spending) {
        return (share.proposed() == 0 && spending.requests() > 0
                        ? "gave nothing to judge"
                        : "%d proposed, %d accepted, %d kept"
                                .formatted(share.proposed(), share.accepted(), share.kept()))
                + "; " + spent(spending);
    }

    static String spent(Spending spending) {
        Double cost = spending.cost();
        return Figures.count(spending.requests(), "request", "requests")
                + " in " + Figures.millis(spending.seconds() * 1000)
                + (spending.inputTokens() + spending.outputTokens() == 0
                        ? ""
                        : String.format(
                                Locale.ROOT,
                                ", %,d tokens in and %,d out",
                                spending.inputTokens(),
                                spending.outputTokens()))
                + (spending.reasoningTokens() == 0
                        ? ""
                        : String.format(Locale.ROOT, " (%,d for reasoning)", spending.reasoningTokens()))
                + (cost == null ? "" : String.format(Locale.ROOT, ", costing %.4f", cost));
    }
}
