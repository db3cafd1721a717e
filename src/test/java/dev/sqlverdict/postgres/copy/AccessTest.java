package dev.sqlverdict.postgres.copy;

import static dev.sqlverdict.postgres.copy.CopyFixture.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.engine.SandboxRequest;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.DatabaseAddress;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Grants and row security, on the source and in the copy. */
class AccessTest {
    private final CopyFixture fixture = new CopyFixture();

    @AfterEach
    void stopServers() {
        fixture.close();
    }

    @Test
    void runningTheOneMessagesStatementsMakesTheCopyWork() {
        try (TestDatabase source = TestDatabase.create("""
                CREATE SCHEMA "Sales"; CREATE TABLE "Sales".deal AS SELECT 1 AS id;
                CREATE TABLE part (id int) PARTITION BY LIST (id);
                CREATE TABLE part_1 PARTITION OF part FOR VALUES IN (1); CREATE TABLE part_2 PARTITION OF part DEFAULT;
                INSERT INTO part VALUES (1), (2);
                CREATE TABLE secured AS SELECT 1 AS id; ALTER TABLE secured ENABLE ROW LEVEL SECURITY;
                """)) {
            Login reader = DatabaseAddress.parse(source.createRole("Reader"), Map.of());
            String query = "SELECT count(*) FROM \"Sales\".deal, part, secured";
            String remedy = """
                    GRANT USAGE ON SCHEMA "Sales" TO "Reader"; GRANT SELECT ON "Sales".deal TO "Reader"; \
                    GRANT SELECT ON public.secured TO "Reader"; ALTER ROLE "Reader" BYPASSRLS; GRANT SELECT ON public.part TO "Reader";""";
            assertThatThrownBy(() -> fixture.copy(reader, query))
                    .isInstanceOf(Failure.class)
                    .hasMessageEndingWith(remedy);

            source.execute(remedy);
            assertThat(rows(fixture.copy(reader, query).logins().runner(), query))
                    .containsExactly("2");
        }
    }

    @Test
    void columnGrantsAndOneConnectionAreEnough() {
        try (TestDatabase source = TestDatabase.create("""
                CREATE TABLE account (id int PRIMARY KEY, password text NOT NULL); INSERT INTO account VALUES (1, 'secret');
                CREATE TABLE whole AS SELECT 2 AS id; CREATE TABLE closed (id int);
                """)) {
            Login reader = DatabaseAddress.parse(source.createRole("narrow"), Map.of());
            source.execute("GRANT SELECT (id) ON account, whole TO narrow; ALTER ROLE narrow CONNECTION LIMIT 1");
            String open = "SELECT id FROM account UNION ALL SELECT id FROM whole";

            CopiedDatabase copied = fixture.copy(reader, open, "SELECT password FROM account", "TABLE closed");

            assertThat(copied.obstacle(open)).isEmpty();
            assertThat(rows(copied.logins().runner(), open)).containsExactly("1", "2");
            assertThat(copied.obstacle("TABLE closed"))
                    .get()
                    .asString()
                    .contains("GRANT SELECT ON public.closed TO narrow;");
            assertThat(copied.mismatches())
                    .anyMatch(
                            mismatch -> mismatch.endsWith(
                                    "GRANT SELECT (password) ON public.account TO narrow; GRANT SELECT ON public.closed TO narrow;"));
        }
    }

    @Test
    void theRunnerSeesWhatTheRoleWouldSeeAndWithoutOneEverything() {
        try (TestDatabase source = TestDatabase.create("")) {
            Login ann = DatabaseAddress.parse(source.createRole("Ann"), Map.of());
            source.createRole("staff");
            source.createRole("api");
            source.execute("""
                    GRANT staff TO "Ann"; ALTER ROLE "Ann" SET app.tenant = '1';
                    CREATE TABLE note (author text, tenant int); CREATE TABLE shared AS SELECT 'Bob' AS author;
                    INSERT INTO note VALUES ('Ann', 1), ('Ann', 2), ('Bob', 1), ('Cy', 1), ('Di', 1);
                    ALTER TABLE note ENABLE ROW LEVEL SECURITY;
                    CREATE POLICY own ON note TO staff USING (author = current_user OR author IN (TABLE shared));
                    CREATE POLICY tenant ON note AS RESTRICTIVE USING (tenant = current_setting('app.tenant')::int);
                    CREATE POLICY served ON note TO api USING (author = 'Cy');
                    CREATE VIEW unfiltered AS TABLE note; CREATE VIEW served AS TABLE note; ALTER VIEW served OWNER TO api;
                    CREATE TABLE hers AS SELECT 1 AS id; ALTER TABLE hers OWNER TO "Ann", ENABLE ROW LEVEL SECURITY;
                    GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC;
                    """);
            List<String> queries = List.of("TABLE note", "TABLE unfiltered", "TABLE served", "TABLE hers");

            Login asAnn = fixture.copy(
                            source.login(),
                            new SandboxRequest(
                                    queries, new SandboxContents.Real(1), TestDatabase.HOME.tasks(), "Ann", List.of()))
                    .logins()
                    .runner();
            queries.forEach(query ->
                    assertThat(rows(asAnn, query)).as(query).isNotEmpty().isEqualTo(rows(ann, query)));
            assertThat(rows(asAnn, PinnedClock.pin("SELECT session_user"))).containsExactly("Ann");
            assertThatThrownBy(() -> rows(asAnn, "DELETE FROM hers RETURNING id"))
                    .hasMessageContaining("permission denied");

            Login asNobody = fixture.copy(source.login(), "TABLE note", "TABLE served")
                    .logins()
                    .runner();
            assertThat(rows(asNobody, "TABLE note UNION ALL TABLE served")).hasSize(10);
        }
    }
}
