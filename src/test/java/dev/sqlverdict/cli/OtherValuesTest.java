package dev.sqlverdict.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Advice has to serve more than the calls that the workload happens to show. */
class OtherValuesTest {
    private static final String BY_STORE =
            "SELECT id FROM invoices WHERE store_no = 7 ORDER BY total DESC, id LIMIT 10";
    private static final String QUERIES = """
            -- name: by_year
            SELECT total FROM invoices WHERE fiscal_year = 2026 AND customer = 42;
            -- name: by_store
            %s;
            """.formatted(BY_STORE);

    @AutoClose
    private static final TestDatabase database = TestDatabase.createWithTrustedCounters("""
            CREATE TABLE invoices AS SELECT g AS id, 2012 + g % 15 AS fiscal_year, g / 11 % 18 AS store_no, g * 13 % 3001 AS customer,
                g % 500 AS total, md5(g::text) AS code FROM generate_series(1, 40000) g;
            CREATE INDEX busy ON invoices (code);
            CREATE INDEX idle ON invoices (lower(code));
            CREATE VIEW store_7 AS SELECT * FROM invoices WHERE store_no = 7;
            ANALYZE invoices;
            SELECT id FROM invoices WHERE code = 'x';
            """);

    @TempDir
    Path folder;

    @BeforeAll
    static void vacuum() {
        database.execute("VACUUM invoices");
    }

    @Test
    void theRulesMakeAYearOrAStoreAKey() {
        Run run = Run.of(folder, "tune", "--db", database.url(), "--data", "real", QUERIES);

        assertThat(run.outcomes()).containsOnly(Map.entry("by_year", "improved"), Map.entry("by_store", "improved"));
        assertThat(run.file("proposal.sql")).contains("(store_no, total").doesNotContain("WHERE");
    }

    @Test
    void anIndexForOneValueIsRefusedAndOneThatServesItsSiblingsIsNot() {
        Run run = verify("""
                CREATE INDEX ON invoices (customer) WHERE fiscal_year = 2026;
                CREATE INDEX ON invoices (customer) WHERE fiscal_year <= 2026;
                CREATE INDEX ON invoices (total DESC, id) WHERE store_no IN (7, 8);
                CREATE INDEX ON invoices ((store_no = 7), total DESC, id);
                CREATE INDEX ON invoices (store_no, total DESC, id) WHERE store_no <> 3;
                CREATE INDEX ON invoices (customer, fiscal_year, code);
                CREATE INDEX ON invoices (customer) WHERE store_no = 7;
                """, QUERIES + "-- name: same_value_by_chance\nSELECT id FROM store_7 WHERE customer = 7;\n");

        assertThat(run.verdicts())
                .containsExactly("refused", "refused", "refused", "refused", "accepted", "accepted", "refused");
        assertThat(run.output()).contains("compares fiscal_year with a constant");
        assertThat(run.outcomes().values()).containsOnly("accepted");
    }

    @Test
    void aConstantThatALongLogNeverVariesMayBeNamed() {
        String entry = "2026-01-05 10:00:00.000 UTC [7] LOG:  duration: 5.000 ms  statement: %s\n";
        String log = entry.formatted(BY_STORE).repeat(300);
        String proposal = "CREATE INDEX ON invoices (total DESC, id) WHERE store_no = 7;\n";

        assertThat(verify(proposal, log).verdicts()).containsExactly("accepted");
        assertThat(verify(proposal, log + entry.formatted(BY_STORE.replace("7", "8")))
                        .verdicts())
                .containsExactly("refused");
    }

    @Test
    void anIndexThatSomethingElseUsesIsNotDroppedAndOtherQueriesAreNotBlamed() {
        Run run = verify("""
                DROP INDEX busy;
                DROP INDEX idle;
                CREATE UNIQUE INDEX ON invoices (code);
                CREATE INDEX ON invoices ((code::int));
                CREATE INDEX ON invoices (customer);
                """, QUERIES);

        assertThat(run.verdicts()).containsExactly("refused", "accepted", "refused", "failed", "accepted");
        assertThat(run.output()).contains("counters show that it is in use");
        assertThat(run.file("apply.sql")).contains("idle").doesNotContain("busy");
        assertThat(run.outcomes().values()).containsOnly("accepted");
    }

    @Test
    void aMigrationMayDropAnIndexThatIsInUseAndIsToldSo() {
        Run run = Run.of(
                folder,
                "verify",
                "--db",
                database.url(),
                "--data",
                "real",
                "--migration",
                "DROP INDEX busy;\n",
                QUERIES);

        assertThat(run.status()).isZero();
        assertThat(run.file("report.md")).contains("counters show that it is in use");
    }

    private Run verify(String proposal, String queries) {
        return Run.of(folder, "verify", "--db", database.url(), "--data", "real", "--proposal", proposal, queries);
    }
}
