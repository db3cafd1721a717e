package dev.sqlverdict.postgres.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.FullSizePlanner;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class GainExtrapolationTest {
    private static final Name NEW = new Name("public", "new_index");

    @Test
    void aGainCarriesOverWhereThePlansReadAlikeWhateverTheyCost() {
        assertThat(objection(plan("Index Scan", NEW, 90), plan("Bitmap Index Scan", NEW, 90)))
                .isEmpty();
    }

    @Test
    void anIndexMustBeReadAtBothSizesOrAtNeither() {
        assertThat(objection(plan("Index Scan", NEW, 1), plan("Seq Scan", null, 1)))
                .get()
                .asString()
                .contains("other new indexes");
        assertThat(objection(plan("Result", null, 1), plan("Index Scan", NEW, 1)))
                .get()
                .asString()
                .contains("other new indexes");
    }

    @Test
    void anotherPlanMustBeClearlyCheaper() {
        Plan other = plan("Index Scan", new Name("public", "old_index"), 1);

        assertThat(objection(other, plan("Seq Scan", null, 40))).isEmpty();
        assertThat(objection(other, plan("Seq Scan", null, 60)))
                .get()
                .asString()
                .contains("not clearly cheaper");
    }

    @Test
    void memoryThatIsEnoughForAShareProvesNothing() {
        Plan plan = plan("Seq Scan", null, 100);

        assertThat(objection(plan, plan, new Change.Setting("q", "work_mem", "16MB")))
                .get()
                .asString()
                .contains("memory");
    }

    /** Against a baseline that scans the table at a cost of 100. */
    private static Optional<String> objection(Plan timed, Plan atFullSize, Change.Setting... settings) {
        Plan before = plan("Seq Scan", null, 100);
        Call changed = new Call("q", Map.of(), List.of(settings));
        return new GainExtrapolation(
                        new FullSizePlanner.Timed("q", Call.of("q"), before, changed, timed, true), before, atFullSize)
                .objection(Set.of(NEW));
    }

    private static Plan plan(String operation, @Nullable Name index, double cost) {
        return new Plan(
                new Plan.Node(
                        operation, new Name("public", "t"), null, index, 1, cost, null, null, Map.of(), List.of()),
                operation,
                cost);
    }
}
