package dev.sqlverdict.report.page;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.sqlverdict.evidence.Measurement;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.Profile;
import dev.sqlverdict.sql.Name;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * A plan node with its share of the work. Runs record no time per node, so its work is the rows that it handled plus
 * the blocks that it touched itself. In a plan that was not run, it is the planner's cost.
 *
 * @param share from 0 to 1
 */
public record PlanNode(Plan.Step step, double share, boolean costly, List<PlanNode> children) {
    private static final double COSTLY = 0.25;
    private static final List<String> CONDITIONS =
            List.of("Index Cond", "Hash Cond", "Merge Cond", "Join Filter", "Filter", "Sort Key", "Group Key");
    private static final int MAX_CONDITION = 240;

    /** Scales the plan together with the one beside it, so that no node looks costly in a plan that does little. */
    public static PlanNode of(Measurement measurement, Measurement beside) {
        Plan.Step root = root(measurement);
        Plan.Step other = root(beside);
        return of(root, Math.max(total(root), wasRun(root) == wasRun(other) ? total(other) : 0));
    }

    private static PlanNode of(Plan.Step step, double total) {
        double share = total == 0 ? 0 : work(step) / total;
        // An engine that gives no figures for its plan nodes still shows which of them read a whole table.
        boolean costly = total == 0 ? step.table() != null && step.operation().startsWith("SCAN") : share >= COSTLY;
        List<PlanNode> children =
                step.children().stream().map(child -> of(child, total)).toList();
        return new PlanNode(step, share, costly || spills(step), children);
    }

    public String target() {
        return Stream.of(step.table(), step.index())
                .filter(Objects::nonNull)
                .map(Name::name)
                .collect(joining(" by "));
    }

    public List<String> conditions() {
        return CONDITIONS.stream()
                .filter(name -> !step.detail(name).isEmpty())
                .map(name -> Ascii.truncate(name + ": " + String.join(", ", step.detail(name)), MAX_CONDITION, "…"))
                .toList();
    }

    /** Describes the node's row counts, summed over all its loops. */
    public String figures() {
        if (!wasRun(step)) {
            return step.estimatedRows() > 0 ? "about " + count(step.estimatedRows(), "row") : "";
        }
        return Stream.of(
                        loops(step) == 0 ? "never run" : count(rows(step), "row"),
                        loops(step) > 1 ? count(loops(step), "loop") : "",
                        removed(step) > 0 ? Scale.whole(removed(step)) + " filtered out" : "",
                        spills(step) ? "spills to disk" : "")
                .filter(figure -> !figure.isEmpty())
                .collect(joining(" · "));
    }

    private static String count(double count, String noun) {
        return Scale.whole(count) + " " + noun + (Math.round(count) == 1 ? "" : "s");
    }

    private static Plan.Step root(Measurement measurement) {
        Profile profile = measurement.profile();
        return (profile == null ? measurement.plan() : profile.plan()).root();
    }

    private static double total(Plan.Step root) {
        return root.steps().mapToDouble(PlanNode::work).sum();
    }

    private static double work(Plan.Step step) {
        return wasRun(step) ? rows(step) + removed(step) + own(step, PlanNode::blocks) : own(step, Plan.Step::cost);
    }

    private static double own(Plan.Step step, ToDoubleFunction<Plan.Step> cumulative) {
        return Math.max(
                0,
                cumulative.applyAsDouble(step)
                        - step.children().stream().mapToDouble(cumulative).sum());
    }

    private static boolean wasRun(Plan.Step step) {
        return step.rows() != null;
    }

    private static double loops(Plan.Step step) {
        return Objects.requireNonNullElse(step.loops(), 1.0);
    }

    private static double rows(Plan.Step step) {
        return Objects.requireNonNullElse(step.rows(), 0.0) * loops(step);
    }

    private static double removed(Plan.Step step) {
        return sum(step, "Rows Removed by Filter", "Rows Removed by Join Filter", "Rows Removed by Index Recheck")
                * loops(step);
    }

    private static double blocks(Plan.Step step) {
        return sum(step, "Shared Hit Blocks", "Shared Read Blocks", "Temp Read Blocks", "Temp Written Blocks");
    }

    private static boolean spills(Plan.Step step) {
        return own(step, each -> sum(each, "Temp Written Blocks")) > 0;
    }

    private static double sum(Plan.Step step, String... details) {
        return Arrays.stream(details)
                .flatMap(name -> step.detail(name).stream())
                .mapToDouble(Double::parseDouble)
                .sum();
    }
}
