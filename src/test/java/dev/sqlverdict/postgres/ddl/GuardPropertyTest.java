package dev.sqlverdict.postgres.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.engine.ProposalGuard;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.testing.TestDatabase;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;

class GuardPropertyTest {
    private final TestDatabase database =
            TestDatabase.create("CREATE TABLE t (a int, b boolean); CREATE INDEX i ON t (a)");
    private final ProposalGuard guard;

    GuardPropertyTest() {
        try (Session session = database.login().open()) {
            guard = new PostgresGuard(database.logins(), CatalogReader.read(session));
        }
    }

    @AfterProperty
    void drop() {
        database.close();
    }

    @Property(tries = 2000, seed = "1")
    void anyTextIsRefusedInOneLineOrIsOneStatementThatReadsBack(@ForAll("statements") String sql) {
        Change change;
        try {
            change = guard.read(sql, "q");
        } catch (Refusal refusal) {
            assertThat(refusal.getMessage()).hasLineCount(1);
            return;
        }
        assertThat(ScriptSplitter.entries(change.sql() + "; SELECT 1"))
                .extracting(ScriptSplitter.Entry::sql)
                .containsExactly(change.sql(), "SELECT 1");
        assertThat(guard.read(change.sql(), "q")).isEqualTo(change);
    }

    @Provide
    Arbitrary<String> statements() {
        Arbitrary<String> pieces = Arbitraries.of(
                "a",
                "b",
                "t",
                "i",
                "(",
                ")",
                "(a)",
                "(a, b)",
                "()",
                ",",
                ".",
                ";",
                "'",
                "'x\ny'",
                "\"",
                "\"x\ny\"",
                "\"\"",
                "--",
                "\n",
                "/**/",
                "\\",
                "$1",
                "1",
                "=",
                "AND",
                "NOT",
                "ON",
                "WHERE",
                "DESC",
                "WITH",
                "FROM t");
        return Arbitraries.of(
                        "",
                        "SELECT",
                        "CREATE INDEX",
                        "CREATE INDEX ON t",
                        "CREATE INDEX ON t (a)",
                        "CREATE INDEX ON t (a) WHERE",
                        "DROP INDEX",
                        "CREATE STATISTICS",
                        "CREATE STATISTICS ON",
                        "CREATE EXTENSION",
                        "SET LOCAL",
                        "SET LOCAL jit =")
                .flatMap(start -> pieces.list().ofMaxSize(4).map(rest -> start + " " + String.join(" ", rest)));
    }
}
