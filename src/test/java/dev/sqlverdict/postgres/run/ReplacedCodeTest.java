package dev.sqlverdict.postgres.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.write.PostgresWriteCleanup;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.testing.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What holds for replaced code even if the guard has let it through. */
class ReplacedCodeTest {
    private static final Duration LIMIT = Duration.ofSeconds(5);

    @AutoClose
    static TestDatabase database = TestDatabase.create("""
            CREATE TABLE t (id serial PRIMARY KEY, n int);
            INSERT INTO t (n) VALUES (1);
            CREATE FUNCTION f() RETURNS text LANGUAGE sql AS $$ SELECT 'original' $$;
            CREATE FUNCTION other() RETURNS text LANGUAGE sql AS $$ SELECT 'original' $$;
            CREATE FUNCTION definer() RETURNS text LANGUAGE sql SECURITY DEFINER AS $$ SELECT f() $$;
            CREATE FUNCTION counted() RETURNS text LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN RETURN (SELECT max(n::text) FROM t); END $$;
            """);

    @AutoClose
    final Session administrator = database.login().open();

    final RoutineAdministrator routines = new RoutineAdministrator(database.login());

    @AutoClose
    final PostgresRunner runner = new PostgresRunner(
            database.logins().runner(),
            UnaryOperator.identity(),
            CatalogReader.read(administrator),
            new PostgresWriteCleanup(administrator),
            routines);

    @Test
    void itRunsAsTheRunnerAndOnlyInItsCall() {
        assertThat(result(replaced("SELECT f()", "RETURN current_user;"))).isEqualTo("sqlverdict_runner");
        assertThat(result(Call.of("SELECT f()"))).isEqualTo("original");
    }

    @Test
    void relativeDatesGetTheirTypesInEveryStep() {
        String script = """
                CREATE TEMP TABLE due AS SELECT 'today' AS word WHERE current_date < 'Tomorrow' WITH DATA;
                /* 'today' */ INSERT INTO due SELECT 'now' WHERE now() > 'now';
                SELECT word FROM due WHERE current_date = 'today' AND date 'today' < now()""";

        assertThat(new SignatureCache().withTypedMoments(administrator, script))
                .isEqualTo(script.replace("'Tomorrow'", "CAST('Tomorrow' AS date)")
                        .replace("> 'now'", "> CAST('now' AS timestamp with time zone)")
                        .replace("= 'today'", "= CAST('today' AS date)"));
    }

    @Test
    void theCodeIsFoundInEveryFormOfDefinition() {
        String head = "CREATE FUNCTION f(a text DEFAULT CAST(1 AS text)) RETURNS text ";
        String atomic = "BEGIN ATOMIC SELECT 'x' AS y; END";

        assertThat(DefinitionText.body(head + "AS 'SELECT ''x''' LANGUAGE sql")).isEqualTo("SELECT 'x'");
        assertThat(DefinitionText.body(head + "RETURN 'x'")).isEqualTo("RETURN 'x'");
        assertThat(DefinitionText.body(head + atomic)).isEqualTo(atomic);
        assertThat(DefinitionText.withBody(head + "AS $$a$$ STABLE", "b"))
                .isEqualTo(head + "AS $function$b$function$ STABLE");
        assertThat(DefinitionText.withBody(head + atomic, "b")).isEqualTo(head + atomic);
    }

    @Test
    void itOwnsNothingWhileItRuns() {
        assertThatThrownBy(() -> result(replaced("SELECT f()", "ALTER FUNCTION f() COST 5; RETURN '';")))
                .hasMessageContaining("must be owner");
        assertThatThrownBy(() -> result(replaced("SELECT f()", "CREATE TABLE public.more (); RETURN '';")))
                .hasMessageContaining("permission denied");
        assertThatThrownBy(() -> result(replaced(
                        "SELECT f()", "RETURN sqlverdict.hand_over('', NULL, 'other()', current_user, NULL, '');")))
                .hasMessageContaining("insufficient_privilege");
    }

    @Test
    void theOwnerNeverRunsIt() {
        assertThatThrownBy(() -> result(replaced("SELECT definer()", "RETURN current_user;")))
                .hasMessageContaining("permission denied");
        assertThat(result(replaced("SELECT f()", "CREATE TEMP VIEW t AS SELECT current_user AS n; RETURN counted();")))
                .isEqualTo("1");
    }

    @Test
    void itLeavesNoRowLockOrSequenceValueBehind() {
        assertThatThrownBy(() -> result(replaced(
                        "SELECT f()", "PERFORM pg_advisory_lock(1); INSERT INTO t (n) VALUES (2); RETURN '';")))
                .hasMessageContaining("where the original only reads");
        assertThat(
                        administrator.text(
                                "SELECT concat((SELECT count(*) FROM t), (SELECT last_value FROM t_id_seq), pg_try_advisory_xact_lock(1))"))
                .isEqualTo("11t");
    }

    @Test
    void itsTransactionCannotCommit() {
        try (Session session = database.logins().runner().open()) {
            routines.begin(session);
            assertThatThrownBy(() ->
                            routines.replace(session, false, "public.f()", definition("RETURN 'kept';") + "; COMMIT"))
                    .isInstanceOf(StatementFailure.class);
        }
        assertThat(result(Call.of("SELECT f()"))).isEqualTo("original");
    }

    @Test
    void itIsEndedIfItIgnoresItsTimeOut() {
        Call call = replaced(
                "SELECT f()",
                "LOOP BEGIN PERFORM pg_sleep(60); EXCEPTION WHEN query_canceled THEN NULL; END; END LOOP;");

        assertThatThrownBy(() -> runner.time(call, Duration.ofMillis(100))).isInstanceOf(StatementFailure.class);
        assertThat(result(Call.of("SELECT f()"))).isEqualTo("original");
    }

    @Test
    void aRunnerForReadsRunsNoScript() {
        try (PostgresRunner plain = new PostgresRunner(database.logins().runner())) {
            assertThat(List.of(
                            replaced("SELECT f()", "RETURN '';"),
                            Call.of("CREATE TEMP TABLE a (); SELECT 1"),
                            Call.of("CALL p()")))
                    .allSatisfy(call ->
                            assertThatThrownBy(() -> plain.time(call, LIMIT)).hasMessageContaining("be run"));
        }
    }

    private static String definition(String code) {
        return "CREATE OR REPLACE FUNCTION public.f() RETURNS text LANGUAGE plpgsql AS $$ BEGIN " + code + " END $$";
    }

    private static Call replaced(String sql, String code) {
        Change.Definition definition = new Change.Definition(definition(code), DefinitionText.body(definition(code)));
        return Call.of(sql)
                .withReplacements(List.of(new Change.ReplaceRoutine(
                        new Name("public", "f"), "public.f()", definition, definition, Set.of("f"), List.of(), sql)));
    }

    private String result(Call call) {
        List<@Nullable String> values = new ArrayList<>();
        runner.rows(call, LIMIT, values::addAll);
        return String.valueOf(values.get(0));
    }
}
