package dev.sqlverdict.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.evidence.Trial;
import dev.sqlverdict.evidence.Verdict;
import dev.sqlverdict.evidence.Verdict.Kind;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.proposal.ProposalFile;
import dev.sqlverdict.report.Outcome;
import dev.sqlverdict.report.QueryReport;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.testing.TestDatabase;
import dev.sqlverdict.workload.QueryFile;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many scripts on one task, as an agent would try them. */
class ReplacementTest {
    private static final String VIEW = """
            CREATE OR REPLACE VIEW balances AS
            SELECT a.id, a.region, %s AS total FROM accounts a
            LEFT JOIN (SELECT account_id, sum(amount) AS total FROM payments WHERE paid < now() GROUP BY 1) p ON p.account_id = a.id %s;
            """;

    private static final String FUNCTION = """
            CREATE OR REPLACE FUNCTION spent(who int) RETURNS bigint LANGUAGE %s AS $$ %s $$;
            """;

    private static final String PROCEDURE = """
            CREATE OR REPLACE PROCEDURE charge(area int, fee int) LANGUAGE plpgsql AS $$
            BEGIN
                %s
                UPDATE accounts SET credit = credit - fee
                WHERE region = area AND id IN (SELECT account_id FROM payments %s);
                %s
            END $$;
            """;

    private static final String SCALED = """
        CREATE OR REPLACE FUNCTION scaled(n int) RETURNS bigint LANGUAGE plpgsql AS $$
        BEGIN IF n = 7 THEN RAISE '%s' USING errcode = '22023', hint = '%s'; END IF; RETURN %s * 1000; END $$;
        """;
    private static final String CHECK_FEE = "IF fee < 0 THEN RAISE 'negative fee'; END IF;";

    @AutoClose
    static TestDatabase source = TestDatabase.create("""
            CREATE TABLE accounts (id int PRIMARY KEY, region int NOT NULL, credit int NOT NULL);
            CREATE TABLE payments (id int PRIMARY KEY, account_id int REFERENCES accounts, amount int NOT NULL, paid date NOT NULL);
            CREATE TABLE coupons AS SELECT n AS id, n % 50 AS account_id, 5 AS amount FROM generate_series(1, 100) n;
            CREATE TABLE history (id serial PRIMARY KEY, account_id int, credit int, at timestamptz DEFAULT now());
            INSERT INTO accounts SELECT n, n % 10, 100 FROM generate_series(1, 150) n;
            INSERT INTO payments SELECT n, 1 + (n - 1) / 40, n % 90, date '2020-01-01' + n % 300 FROM generate_series(1, 6000) n;
            CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
                AS $$ BEGIN INSERT INTO history (account_id, credit) VALUES (NEW.id, NEW.credit); RETURN NEW; END $$;
            CREATE TRIGGER noted AFTER UPDATE ON accounts FOR EACH ROW EXECUTE FUNCTION note();
            CREATE VIEW balances AS
                SELECT id, region, (SELECT coalesce(sum(amount), 0) FROM payments WHERE account_id = a.id AND paid < now()) AS total FROM accounts a;
            CREATE FUNCTION spent(who int) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
                DECLARE p record; total bigint := 0;
                BEGIN
                    FOR p IN SELECT * FROM payments LOOP
                        IF p.account_id IS NOT DISTINCT FROM who THEN total := total + p.amount; END IF;
                    END LOOP;
                    RETURN total;
                END $$;
            CREATE FUNCTION spent(who text) RETURNS bigint LANGUAGE sql RETURN spent(who::int);
            CREATE PROCEDURE charge(area int, fee int) LANGUAGE plpgsql AS $$
                DECLARE a record;
                BEGIN
                    IF fee < 0 THEN RAISE 'negative fee'; END IF;
                    FOR a IN SELECT id FROM accounts WHERE region = area ORDER BY id DESC LOOP
                        IF (SELECT count(*) FROM payments WHERE account_id = a.id) > 0 THEN
                            UPDATE accounts SET credit = credit - fee WHERE id = a.id;
                        END IF;
                    END LOOP;
                END $$;
            CREATE FUNCTION refund(who int) RETURNS int LANGUAGE sql AS $$
                UPDATE coupons SET amount = 0 WHERE account_id = who; SELECT who $$;
            CREATE FUNCTION scaled(n int) RETURNS bigint LANGUAGE plpgsql AS $$
                BEGIN IF n = 7 THEN RAISE 'unlucky' USING errcode = '22023', hint = 'add 1'; END IF; RETURN n::bigint * 1000; END $$;
            CREATE FUNCTION known(wanted int[]) RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM accounts WHERE id = ANY (wanted)';
            CREATE VIEW ids AS SELECT id FROM accounts;
            CREATE FUNCTION last_id() RETURNS int LANGUAGE plpgsql STABLE AS 'BEGIN RETURN (SELECT max(id) FROM ids); END';
            CREATE FUNCTION rate() RETURNS int LANGUAGE sql STABLE AS 'SELECT 2';
            CREATE FUNCTION official_rate() RETURNS int LANGUAGE sql SECURITY DEFINER AS 'SELECT rate()';
            CREATE FUNCTION announce() RETURNS void LANGUAGE sql AS 'NOTIFY news';
            CREATE FUNCTION greet(who int) RETURNS int LANGUAGE plpgsql AS 'BEGIN IF who > 5 THEN PERFORM announce(); END IF; RETURN who; END';
            ANALYZE
            """);

    @AutoClose
    static OpenTask task = new SqlVerdict(
                    Target.of(
                                    null,
                                    Map.of(
                                            "SQLVERDICT_HOME",
                                            TestDatabase.HOME.folder().toString()))
                            .with(source.url(), Rung.REAL),
                    Progress.SILENT)
            .open("verify", QueryFile.parse("""
                    -- name: view
                    SELECT id, total FROM balances WHERE region < 5;
                    -- name: function
                    SELECT id, spent(id) FROM accounts WHERE id <= 20;
                    -- name: procedure
                    CALL charge(3, 5);
                    -- name: writer
                    SELECT refund(9);
                    -- name: direct
                    SELECT count(*) FROM ids;
                    -- name: through_function
                    SELECT last_id();
                    -- name: greeting
                    SELECT greet(1);
                    -- name: edges
                    SELECT scaled(4), known('{1,2}');
                    -- name: definer
                    SELECT official_rate();
                    -- name: report
                    -- params: 4
                    SELECT id, (SELECT max(amount) FROM payments WHERE account_id = a.id) AS top FROM accounts a WHERE region <= $1 ORDER BY id;
                    """), List.of());

    @Test
    void aFasterViewIsAcceptedAndItsScriptsGoThereAndBack() {
        Report report = verify(VIEW.formatted("coalesce(p.total, 0)", ""));

        assertVerdict(report, Kind.ACCEPTED, "view goes from");
        assertThat(report.notes()).anyMatch(note -> note.contains("written through public.balances"));
        assertVerdict(verify(ProposalFile.write(report.proposal(), change -> List.of())), Kind.ACCEPTED, "");
        assertRoundTrip(report, "SELECT pg_get_viewdef('balances')");
    }

    @Test
    void aViewIsComparedBeyondTheRowsThatTheWorkloadReads() {
        assertVerdict(
                verify(VIEW.formatted("coalesce(p.total, 0)", "WHERE region < 9")),
                Kind.DIFFERENT_RESULTS,
                "as a whole");
        assertVerdict(verify(VIEW.formatted("p.total", "")), Kind.DIFFERENT_RESULTS, "generated database");
    }

    @Test
    void aFasterFunctionIsAcceptedAndItsScriptsGoThereAndBack() {
        Report report = verify("""
                CREATE OR REPLACE FUNCTION spent(who int) RETURNS bigint STABLE BEGIN ATOMIC
                    SELECT coalesce(sum(amount), 0) FROM payments WHERE account_id = who OR (who IS NULL AND account_id IS NULL);
                END;
                CREATE INDEX ON payments (account_id);
                """);

        assertThat(report.parts().stream().map(Report.Part::verdict)).hasSize(2).allMatch(Verdict::accepted);
        assertRoundTrip(report, "SELECT pg_get_functiondef('spent(int)'::regprocedure)");
    }

    @Test
    void aFunctionIsTriedWithNull() {
        assertVerdict(
                verify(FUNCTION.formatted(
                        "sql STABLE", "SELECT coalesce(sum(amount), 0) FROM payments WHERE account_id = who")),
                Kind.DIFFERENT_RESULTS,
                "generated database");
    }

    @Test
    void aFunctionIsTriedAtTheLimitsOfItsArguments() {
        assertVerdict(
                verify(SCALED.formatted("unlucky", "add 1", "n")), Kind.DIFFERENT_RESULTS, "integer out of range");
    }

    @Test
    void aFunctionIsTriedWithAnElementTwice() {
        assertVerdict(verify("""
        CREATE OR REPLACE FUNCTION known(wanted int[]) RETURNS bigint LANGUAGE sql
        AS 'SELECT count(*) FROM accounts JOIN unnest(wanted) u ON u = id'
        """), Kind.DIFFERENT_RESULTS, "generated database");
    }

    @Test
    void aRaiseMustKeepItsWordsUnderAnyCode() {
        assertVerdict(
                verify(SCALED.formatted("odd", "add 1", "n::bigint")), Kind.DIFFERENT_RESULTS, "another way: odd");
        assertVerdict(verify(SCALED.formatted("unlucky", "add 2", "n::bigint")), Kind.DIFFERENT_RESULTS, "add 2");
        assertThat(verify(SCALED.formatted("unlucky", "add 1", "n::numeric"))
                        .parts()
                        .get(0)
                        .verdict()
                        .kind())
                .isIn(Kind.NOT_FASTER, Kind.ACCEPTED, Kind.REGRESSES);
    }

    @Test
    void aProcedureMayWriteTheSameRowsInAnotherOrder() {
        assertVerdict(verify(PROCEDURE.formatted(CHECK_FEE, "", "")), Kind.ACCEPTED, "procedure goes from");
    }

    @Test
    void aProcedureMustWriteAndRaiseTheSame() {
        assertVerdict(
                verify(PROCEDURE.formatted(CHECK_FEE, "WHERE amount > 0", "")),
                Kind.DIFFERENT_RESULTS,
                "writes other rows");
        assertVerdict(verify(PROCEDURE.formatted("", "", "")), Kind.DIFFERENT_RESULTS, "only the original fails");
    }

    @Test
    void writesThroughTriggersCount() {
        String idle = "UPDATE accounts SET credit = credit WHERE region = area;";

        assertVerdict(verify(PROCEDURE.formatted(CHECK_FEE, "", idle)), Kind.DIFFERENT_RESULTS, "public.history");
    }

    @Test
    void aFunctionThatWritesIsComparedByItsWrites() {
        assertVerdict(verify("""
                CREATE OR REPLACE FUNCTION refund(who int) RETURNS int LANGUAGE sql AS $$
                    UPDATE coupons SET amount = 0 WHERE id = who; SELECT who $$
                """), Kind.DIFFERENT_RESULTS, "public.coupons");
    }

    @Test
    void everyStatementThatReachesAReplacementIsTried() {
        Report report = verify("CREATE OR REPLACE VIEW ids AS SELECT id FROM accounts WHERE id > 0 OR id <= 0");

        assertThat(report.parts().get(0).attempt().evidence().trials().stream().map(Trial::statement))
                .containsOnly("direct", "through_function");
    }

    @Test
    void stepsAreJudgedWithTheirQuery() {
        String script = """
                -- name: report
                CREATE TEMP TABLE tops AS SELECT account_id, max(amount) AS top FROM payments WHERE amount < 50 GROUP BY 1;
                INSERT INTO tops SELECT account_id, max(amount) FROM payments WHERE amount >= 50 %s GROUP BY 1;
                CREATE INDEX ON tops (account_id);
                ANALYZE tops;
                SELECT id, max(top) AS top FROM accounts LEFT JOIN tops ON account_id = id WHERE region <= $1 GROUP BY id ORDER BY id;
                """;

        Report report = verify(script.formatted(""));

        assertVerdict(report, Kind.ACCEPTED, "report");
        assertThat(ProposalFile.parse(ProposalFile.write(report.proposal(), change -> List.of())))
                .singleElement()
                .matches(entry ->
                        entry.sql().equals(report.parts().get(0).sql().replace("tops AS", "tops ON COMMIT DROP AS")));
        assertThat(report.notes()).anyMatch(note -> note.contains("judged with ON COMMIT DROP"));
        assertVerdict(verify(script.formatted("AND amount <> 123456")), Kind.DIFFERENT_RESULTS, "generated database");
    }

    @Test
    void aNameMayServeForAnotherIndexInALaterScript() {
        assertVerdict(
                verify("CREATE INDEX tried ON payments (paid, id, amount) WHERE account_id IS NULL"),
                Kind.INDEX_UNUSED,
                "");
        Report report = verify("CREATE INDEX tried ON payments (account_id, amount)");

        assertVerdict(report, Kind.ACCEPTED, "");
        assertThat(report.applyScript()).contains(" tried ON public.payments");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sql STABLE SECURITY DEFINER | SELECT 1::bigint                                              | SECURITY DEFINER
            internal                    | int8out                                                       | permission denied
            sql IMMUTABLE               | SELECT count(*) FROM payments                                 | IMMUTABLE
            sql STABLE                  | SELECT random()::bigint                                       | label is false
            sql SET TimeZone = 'UTC'    | SELECT 1::bigint                                              | may not be set
            sql                         | SELECT pg_advisory_lock(1); SELECT 1::bigint                  | pg_advisory_lock
            sql                         | DELETE FROM payments WHERE id = -5; SELECT 1::bigint          | does not write to payments
            sql                         | SELECT refund(-5)::bigint                                     | does not write to coupons
            sql                         | SELECT id::bigint FROM payments FOR UPDATE                    | locked
            sql                         | SELECT length(current_user)::bigint                           | current_user
            plpgsql                     | BEGIN IF who = -5 THEN GRANT ALL ON payments TO PUBLIC; END IF; END | grant
            plpgsql                     | BEGIN CREATE TEMP TABLE coupons (); END                       | may not hide
            plpgsql                     | BEGIN CREATE TEMP TABLE t (); DELETE FROM other.t; END        | does not write to t
            plpgsql                     | BEGIN CREATE TEMP TABLE t ON COMMIT DROP AS SELECT 1; END     | second call
            plpgsql                     | BEGIN CREATE TEMP TABLE IF NOT EXISTS t AS SELECT who; END    | second call
            plpgsql                     | BEGIN EXECUTE 'DROP TABLE payments'; END                      | drop
            plpgsql                     | BEGIN EXECUTE concat('COM', 'MIT'); END                       | cannot be checked
            """)
    void codeThatDoesMoreThanResultsShowIsRefused(String declaration, String body, String reason) {
        assertVerdict(verify(FUNCTION.formatted(declaration, body)), Kind.REFUSED, reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CREATE OR REPLACE FUNCTION rate() RETURNS int LANGUAGE sql AS 'SELECT 2'               | official_rate(), which is SECURITY DEFINER
            CREATE OR REPLACE FUNCTION spent(who date) RETURNS bigint LANGUAGE sql AS 'SELECT 2'   | does not exist
            CREATE OR REPLACE FUNCTION spent(who int = 1) RETURNS bigint LANGUAGE sql AS 'SELECT 2' | must keep
            CREATE OR REPLACE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN END'      | returns trigger
            CREATE OR REPLACE VIEW fresh AS SELECT 1                                               | does not exist
            CREATE OR REPLACE VIEW balances AS SELECT id, region, 0::bigint AS total, 1 AS more FROM accounts | add a column
            CREATE OR REPLACE VIEW balances WITH (security_barrier) AS SELECT id, region, 0::bigint AS total FROM accounts | options
            "-- name: report\\nCREATE TEMP TABLE payments AS SELECT 1; SELECT 1"                    | may not hide
            "-- name: report\\nCREATE TEMP TABLE t AS SELECT refund(1); SELECT 1"                   | routine that writes
            "-- name: report\\nCREATE TEMP TABLE t AS SELECT pg_sleep(9); SELECT 1"                 | pg_sleep
            "-- name: report\\nCREATE TEMP TABLE t AS SELECT 1"                                     | step of one query
            "-- name: report\\nCREATE TEMP TABLE IF NOT EXISTS t AS SELECT 1; SELECT 1"             | a later call
            "-- name: report\\nCREATE TEMP TABLE t () ON COMMIT PRESERVE ROWS; SELECT 1"            | a later call
            "-- name: writer\\nSELECT 9 AS refund"                                                  | cannot be rewritten
            """)
    void otherObjectsAndShapesAreRefused(String script, String reason) {
        assertVerdict(verify(script.replace("\\n", "\n")), Kind.REFUSED, reason);
    }

    @Test
    void aRefusedStatementWithoutANameConcernsOnlyTheQueriesThatItIsAimedAt() {
        Report report =
                verify("VACUUM elsewhere; CREATE OR REPLACE VIEW public.ids AS SELECT id, 1 AS more FROM accounts");

        assertThat(report.queries())
                .filteredOn(query -> query.outcome() == Outcome.REFUSED)
                .extracting(QueryReport::name)
                .containsExactly("direct");
    }

    @Test
    void aRoutineWithEffectsIsCalledUnderTheSameConditions() {
        assertVerdict(verify("""
        CREATE OR REPLACE FUNCTION greet(who int) RETURNS int LANGUAGE plpgsql AS
            'BEGIN IF who > 9 THEN PERFORM announce(); END IF; RETURN who; END'
        """), Kind.REFUSED, "announce");
    }

    private static Report verify(String script) {
        assertThat(task.skipped()).isEmpty();
        return task.verify(ProposalFile.parse(script));
    }

    private static void assertVerdict(Report report, Kind kind, String reason) {
        Verdict verdict = report.parts().get(0).verdict();
        assertThat(verdict.kind()).as(verdict.reason()).isEqualTo(kind);
        assertThat(verdict.reason()).contains(reason);
    }

    private static void assertRoundTrip(Report report, String definition) {
        try (Session session = source.login().open()) {
            String before = session.text(definition);
            ScriptSplitter.entries(report.applyScript()).forEach(entry -> session.execute(entry.sql()));
            assertThat(session.text(definition)).isNotEqualTo(before);
            ScriptSplitter.entries(report.undoScript()).forEach(entry -> session.execute(entry.sql()));
            assertThat(session.text(definition)).isEqualTo(before);
        }
    }
}
