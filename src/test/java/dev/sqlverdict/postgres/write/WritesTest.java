package dev.sqlverdict.postgres.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.KeyChecks;
import dev.sqlverdict.engine.ProposalGuard;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.engine.WriteMeter;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.RunProfile;
import dev.sqlverdict.evidence.WriteCost;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.ddl.PostgresGuard;
import dev.sqlverdict.postgres.run.PostgresRunner;
import dev.sqlverdict.postgres.stage.PostgresStage;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.propose.index.ForeignKeyProposer;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.testing.TestDatabase;
import dev.sqlverdict.workload.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WritesTest {
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final String STATE = """
            SELECT (SELECT string_agg(concat_ws(' ', relname, relpages, reltuples, relallvisible), ',' ORDER BY relname)
                    FROM pg_class WHERE relnamespace = 'public'::regnamespace)
                || (SELECT sum(hashtext(o::text)) FROM orders o) || (SELECT sum(hashtext(i::text)) FROM items i)
            """;

    private final TestDatabase database = TestDatabase.create("""
            CREATE TABLE users (id int PRIMARY KEY, name text);
            CREATE TABLE orders (id serial PRIMARY KEY, user_id int, total int, note text, token uuid DEFAULT gen_random_uuid());
            CREATE TABLE items (id int PRIMARY KEY, order_id int);
            CREATE TABLE notes (item_id int) PARTITION BY HASH (item_id);
            CREATE TABLE notes_0 PARTITION OF notes FOR VALUES WITH (MODULUS 1, REMAINDER 0);
            INSERT INTO users SELECT n, 'u' || n FROM generate_series(1, 100) n;
            INSERT INTO orders (user_id, total, note) SELECT n % 100 + 1, n, md5(n::text) FROM generate_series(1, 10000) n;
            INSERT INTO items SELECT n, n FROM generate_series(1, 10000) n;
            INSERT INTO notes SELECT n FROM generate_series(1, 1000) n;
            ALTER TABLE orders ADD FOREIGN KEY (user_id) REFERENCES users DEFERRABLE INITIALLY DEFERRED;
            ALTER TABLE items ADD FOREIGN KEY (order_id) REFERENCES orders ON DELETE CASCADE;
            ALTER TABLE notes ADD FOREIGN KEY (item_id) REFERENCES items ON DELETE SET NULL;
            """);
    private final Session administrator = vacuumed(database.login().open());
    private final Catalog catalog = CatalogReader.read(administrator);
    private final PostgresRunner runner = new PostgresRunner(
            database.logins().runner(),
            UnaryOperator.identity(),
            catalog,
            new PostgresWriteCleanup(administrator),
            null);
    private final PostgresStage stage = new PostgresStage(database.logins(), catalog, runner::close);
    private final ProposalGuard guard = new PostgresGuard(database.logins(), catalog);
    private final PostgresKeyChecks checks = new PostgresKeyChecks(administrator, catalog, Set.of());

    @AfterEach
    void close() {
        runner.close();
        stage.close();
        administrator.close();
        database.close();
    }

    @Test
    void eachKindOfWriteShowsWhatItWritesAndLeavesNothing() {
        String state = administrator.text(STATE);
        Map<String, String> written = ImmutableMap.<String, String>builder()
                .put("UPDATE orders o SET (total, note) = (-1, NULL) WHERE id = $1 RETURNING token", "[[7, -1, null]]")
                .put("DELETE FROM ONLY public.orders WHERE id IN ($1, 8)", "[[7], [8]]")
                .put("DELETE FROM notes n USING items WHERE n.item_id = id AND id = $1", "[[7]]")
                .put("INSERT INTO orders (user_id, total) VALUES ($1, 5)", "[[7, 5]]")
                .put("INSERT INTO users SELECT -id, name FROM users WHERE id = $1", "[[-7, u7]]")
                .put(
                        "INSERT INTO users AS u (id) VALUES ($1) ON CONFLICT (id) DO UPDATE SET name = u.name || '!'",
                        "[[7, u7!]]")
                .put("WITH gone AS (DELETE FROM items WHERE id = $1 RETURNING id) SELECT * FROM gone", "[[7]]")
                .put(
                        "WITH gone AS (DELETE FROM items WHERE id = $1 RETURNING id) UPDATE users SET name = 'x' FROM gone WHERE gone.id = users.id",
                        "[[7, x]]")
                .put(
                        "MERGE INTO users u USING (SELECT $1::int AS id) s ON s.id = u.id WHEN MATCHED THEN UPDATE SET name = 'x'",
                        "[[1]]")
                .put("SELECT id FROM orders WHERE id = $1 FOR UPDATE SKIP LOCKED", "[[7]]")
                .put("WITH made AS (INSERT INTO orders (user_id) VALUES ($1) RETURNING id) TABLE made", "[[10001]]")
                .buildOrThrow();
        Maps.filterKeys(written, sql -> TestDatabase.MAJOR >= 15 || !sql.startsWith("MERGE"))
                .forEach((sql, expected) -> {
                    for (String mode : List.of("auto", "force_generic_plan")) {
                        Call call = new Call(
                                sql, Map.of("$1", "7"), List.of(new Change.Setting("q", "plan_cache_mode", mode)));
                        runner.time(call, LIMIT);
                        assertThat(runner.profile(call, LIMIT).sharedBlocks())
                                .as(sql)
                                .isPositive();
                        List<List<String>> rows = rows(call);
                        assertThat(rows).as(sql).hasToString(expected);
                        assertThat(runner.describe(call).columns()).as(sql).hasSameSizeAs(rows.get(0));
                    }
                });
        runner.plan(Call.of("SELECT 1"));
        assertThat(administrator.text(STATE)).isEqualTo(state);
    }

    @Test
    void aWriteThatBreaksAConstraintFailsWithItsCauseEvenIfThatIsDeferred() {
        assertThatThrownBy(() -> runner.time(Call.of("INSERT INTO users VALUES (1)"), LIMIT))
                .hasMessageContaining("duplicate key");
        assertThatThrownBy(() -> runner.time(Call.of("DELETE FROM users WHERE id = 1"), LIMIT))
                .hasMessageContaining("foreign key");
        assertThatThrownBy(() -> runner.profile(Call.of("DELETE FROM users WHERE id = 1"), LIMIT))
                .hasMessageContaining("foreign key");
    }

    @Test
    void readsAreAsBeforeAfterWritesOfAnySizeAlsoFailedOnes() {
        Call scan = Call.of("SELECT sum(total) FROM orders");
        Call indexOnly = new Call(
                "SELECT count(*) FROM orders WHERE id > 0",
                Map.of(),
                List.of(new Change.Setting("q", "enable_seqscan", "off")));
        Supplier<List<Long>> blocks = () -> Stream.of(scan, indexOnly, scan, indexOnly)
                .map(call -> runner.profile(call, LIMIT).sharedBlocks())
                .toList()
                .subList(2, 4);
        List<Long> before = blocks.get();
        String state = administrator.text(STATE);
        for (int rows : List.of(1, 400, 10000)) {
            runner.time(Call.of("UPDATE orders SET total = 0 WHERE id <= " + rows), LIMIT);
            assertThat(blocks.get()).isEqualTo(before);
        }
        assertThatThrownBy(() -> runner.time(Call.of("UPDATE orders SET total = 1 / (9000 - id)"), LIMIT))
                .hasMessageContaining("zero");
        assertThat(blocks.get()).isEqualTo(before);
        Call lost = Call.of(
                "UPDATE orders SET total = CASE id WHEN 9000 THEN pg_terminate_backend(pg_backend_pid())::int END");
        assertThatThrownBy(() -> runner.time(lost, LIMIT)).isInstanceOf(StatementFailure.class);
        assertThat(blocks.get()).isEqualTo(before);
        assertThat(administrator.text(STATE)).isEqualTo(state);
    }

    @Test
    void aHiddenIndexCostsAWriteNothingAndStaysRight() {
        Call update = Call.of("UPDATE orders SET total = -total WHERE id <= 2000");
        Supplier<Long> blocks = () -> {
            runner.plan(update);
            return runner.profile(update, LIMIT).sharedBlocks();
        };
        long plain = blocks.get();
        Change.AddIndex index = built("CREATE INDEX by_total ON orders (total)");
        assertThat(blocks.get()).isCloseTo(plain, Percentage.withPercentage(3));
        stage.putInForce(List.of(index));
        assertThat(blocks.get()).isGreaterThan(plain + 2000);

        // The entries of that write must go although the index is hidden when its table is cleaned.
        stage.putInForce(List.of());
        runner.time(Call.of("INSERT INTO orders (total) SELECT 1 FROM generate_series(1, 2000)"), LIMIT);
        assertThat(runner.plan(Call.of("SELECT * FROM orders WHERE total = 5")).indexes())
                .isEmpty();
        stage.putInForce(List.of(index));
        Call count = Call.of("SELECT count(*) FROM orders WHERE total < 10");
        assertThat(runner.plan(count).indexes()).contains(index.qualifiedName());
        assertThat(rows(count)).hasToString("[[9]]");
        administrator.execute("CREATE EXTENSION amcheck; SELECT bt_index_parent_check('by_total', true)");
    }

    @Test
    void indexesForCascadesAreProposedAndTheirGainShowsInTheReads() {
        Call delete = Call.of("DELETE FROM orders WHERE id <= 20");
        RunProfile before = runner.profile(delete, LIMIT);
        assertThat(checks.hidesWork(before.plan())).isTrue();
        List<Change.Ddl> indexes = new ForeignKeyProposer(checks)
                .propose(new TuningSubject(Statement.of("q", delete.sql()), List.of(before), catalog))
                .get(0)
                .ddl();
        assertThat(indexes)
                .extracting(Change::label)
                .containsExactly("index on items (order_id)", "index on notes (item_id)");
        indexes.forEach(stage::build);
        stage.putInForce(indexes);
        assertThat(runner.profile(delete, LIMIT).sharedBlocks()).isLessThan(before.sharedBlocks() / 2);
        stage.putInForce(List.of());
        assertThat(stage.scannedBy(() -> {
                    stage.putInForce(indexes);
                    runner.time(delete, LIMIT);
                }))
                .hasSize(2);
    }

    @Test
    void anUpdateSetsOffLookupsOnlyIfItSetsAKey() {
        assertThat(checks.hidesWork(runner.plan(Call.of("UPDATE orders SET total = id, user_id = 1 WHERE id = 1"))))
                .isFalse();
        assertThat(checks.lookups(runner.plan(Call.of("UPDATE orders SET total = 1, id = 0 WHERE id = 1"))))
                .containsExactly(new KeyChecks.Lookup(new Name("public", "items"), List.of("order_id")));
    }

    @Test
    void aTriggerHidesWorkOnlyIfItMayReadATable() {
        Plan plan = runner.plan(Call.of("INSERT INTO users VALUES (0)"));
        Map.of("NEW.name = now()", false, "PERFORM FROM orders", true, "NEW.name = lookup(1)", true)
                .forEach((body, hides) -> {
                    administrator.execute(
                            "CREATE OR REPLACE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN " + body
                                    + "; RETURN NEW; END'; CREATE OR REPLACE TRIGGER t BEFORE INSERT ON users EXECUTE FUNCTION f()");
                    assertThat(new PostgresKeyChecks(administrator, catalog, Set.of("lookup")).hidesWork(plan))
                            .as(body)
                            .isEqualTo(hides);
                });
    }

    @Test
    void noRewriteChangesWhatIsWrittenOrLocked() {
        String plain = "SELECT id FROM users";
        String locking = "SELECT id FROM (SELECT id FROM users FOR NO KEY UPDATE) u";
        Map.of(plain, locking, locking, plain, "DELETE FROM users RETURNING id", plain)
                .forEach((original, rewritten) -> assertThatThrownBy(() ->
                                guard.checkReplacement(original, new Change.Rewrite("q", rewritten, "", List.of())))
                        .isInstanceOf(Refusal.class));
        guard.checkReplacement(locking, new Change.Rewrite("q", locking, "", List.of()));
    }

    @Test
    void anIndexHasAWriteCostAndMayEndHotUpdates() {
        try (Session owner = database.logins().owner().open()) {
            WriteMeter meter = new PostgresWriteMeter(owner, catalog);
            WriteCost tree = meter.measure(built("CREATE INDEX ON orders (id, total) INCLUDE (user_id)"));
            assertThat(tree.insert().walBytes()).isBetween(60.0, 250.0);
            assertThat(tree.update().walBytes()).isBetween(60.0, 250.0);
            assertThat(tree.hotColumns()).containsExactly("total", "user_id");

            WriteCost partial = meter.measure(built("CREATE INDEX ON orders (id) WHERE note IS NULL"));
            assertThat(partial.insert().walBytes()).isLessThan(10);
            assertThat(partial.hotColumns()).containsExactly("note");

            WriteCost search = meter.measure(built("CREATE INDEX ON orders USING gin (string_to_array(note, NULL))"));
            assertThat(search.insert().walBytes())
                    .isGreaterThan(2 * tree.insert().walBytes());
            assertThat(search.insert().micros()).isGreaterThan(partial.insert().micros());

            assertThat(meter.measure(built("CREATE INDEX ON notes (item_id)"))
                            .insert()
                            .walBytes())
                    .isGreaterThan(50);
            assertThat(meter.measure(built("CREATE INDEX ON orders USING brin (total)"))
                            .endsHotUpdates())
                    .isEqualTo(TestDatabase.MAJOR < 16);
        }
    }

    private Change.AddIndex built(String sql) {
        Change.AddIndex index = (Change.AddIndex) guard.read(sql, null);
        stage.build(index);
        return index;
    }

    private List<List<String>> rows(Call call) {
        List<List<String>> rows = new ArrayList<>();
        runner.rows(call, LIMIT, row -> rows.add(new ArrayList<>(row)));
        return rows;
    }

    private static Session vacuumed(Session session) {
        session.execute("VACUUM ANALYZE users, orders, items, notes");
        return session;
    }
}
