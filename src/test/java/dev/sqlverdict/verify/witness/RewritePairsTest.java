package dev.sqlverdict.verify.witness;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.ResultComparison;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.ScriptSplitter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each pair gets the outcome that its name starts with, and each witness shows its difference again when replayed. */
class RewritePairsTest {
    private static final long SEED = Long.getLong("witness.seed", 1);

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> commonRewrites() {
        return pairs("pairs");
    }

    @TestFactory
    Stream<DynamicTest> everyKindOfConstraintTypeAndTie() {
        return pairs("clinic");
    }

    @TestFactory
    Stream<DynamicTest> valuesThatNoConstantSuggests() {
        return pairs("values");
    }

    @TestFactory
    Stream<DynamicTest> otherDaysZonesAndStatesOfTheData() {
        return pairs("tomorrow");
    }

    private Stream<DynamicTest> pairs(String set) {
        WitnessBench bench = new WitnessBench(Resource.text(getClass(), set + "/schema.sql"));
        return Lists.partition(ScriptSplitter.entries(Resource.text(getClass(), set + "/pairs.sql")), 2).stream()
                .map(pair -> {
                    String name = pair.get(0).directives("name").get(0).value();
                    return DynamicTest.dynamicTest(
                            name,
                            () -> check(
                                    bench, name, pair.get(0).sql(), pair.get(1).sql()));
                })
                .onClose(bench::close);
    }

    private void check(WitnessBench bench, String name, String original, String rewritten) {
        ResultComparison comparison = bench.compare(Call.of(original), Call.of(rewritten), SEED);

        assertThat(name)
                .as("%s", comparison)
                .startsWithIgnoringCase(comparison.outcome().name());
        if (comparison.outcome() == ResultComparison.Outcome.DIFFERENT) {
            assertThat(bench.replay(requireNonNull(comparison.witness()), original, rewritten, folder)
                            .outcome())
                    .isEqualTo(ResultComparison.Outcome.DIFFERENT);
        }
    }
}
