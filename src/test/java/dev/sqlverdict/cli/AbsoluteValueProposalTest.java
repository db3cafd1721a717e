package dev.sqlverdict.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbsoluteValueProposalTest {
    @Test
    void anAtSignInARewriteIsAPlaceholderOnlyIfTheOriginalHasIt(@TempDir Path folder) {
        try (TestDatabase database = TestDatabase.create(
                "CREATE TABLE moves AS SELECT n AS id, n - 50 AS delta FROM generate_series(1, 100) n; ANALYZE")) {
            Run run = Run.of(folder, "verify", "--db", database.url(), "--data", "real", "--proposal", """
                    -- name: same
                    SELECT id FROM moves WHERE @delta > 40;
                    -- name: other
                    SELECT id FROM moves WHERE @delta > @size;
                    -- name: typo
                    SELECT id FROM moves WHERE delta > @sise;
                    """, """
                    -- name: same
                    SELECT id FROM moves WHERE abs(delta) > 40;
                    -- name: other
                    -- params: 40
                    SELECT id FROM moves WHERE delta > @size;
                    -- name: typo
                    -- params: 41
                    SELECT id FROM moves WHERE delta >= @size;
                    """);

            assertThat(run.verdicts()).as(run.output()).containsExactly("not_faster", "different_results", "refused");
            assertThat(run.output()).contains("sise");
        }
    }
}
