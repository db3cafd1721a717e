package dev.sqlverdict.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.proposal.ProposalFile;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.report.TextReport;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A model's or an assistant's proposal comes after the copy is made, and may read tables that the workload does not. */
class LateProposalTest {
    private static final String QUERIES = """
            -- name: owners
            SELECT count(DISTINCT owner) FROM pets;
            -- name: stored
            SELECT n FROM totals;
            """;

    @Test
    void aParentHasItsRowsAndARewriteThatReadsAnEmptyTableIsRefusedWithTheCause() {
        try (TestDatabase source = TestDatabase.create("""
                        CREATE TABLE towns (id int PRIMARY KEY);
                        CREATE TABLE owners (id int PRIMARY KEY, town int NOT NULL REFERENCES towns);
                        CREATE TABLE pets (owner int NOT NULL REFERENCES owners);
                        CREATE TABLE visits (n int);
                        CREATE MATERIALIZED VIEW totals AS TABLE visits;
                        INSERT INTO towns VALUES (1); INSERT INTO owners VALUES (1, 1); INSERT INTO pets VALUES (1)""");
                OpenTask task = SqlVerdict.on(source.dataSource(), Rung.REAL)
                        .open("verify", WorkloadLoader.text(QUERIES), List.of())) {
            assertThat(task.copy().runner().calculate("SELECT count(*) FROM owners, towns", Duration.ofSeconds(30)))
                    .contains(List.of(List.of("1")));
            assertThat(task.copy().obstacle("TABLE towns")).isEmpty();

            Report report = task.verify(ProposalFile.parse("-- name: stored\nSELECT n FROM visits"));

            assertThat(TextReport.of(report)).contains("refused").contains("public.visits were not copied");
        }
    }
}
