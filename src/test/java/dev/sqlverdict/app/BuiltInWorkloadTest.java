package dev.sqlverdict.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.script.ScriptLoader;
import dev.sqlverdict.testing.TestDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BuiltInWorkloadTest {
    @ParameterizedTest
    @EnumSource(BuiltInWorkload.class)
    void eachQueryFindsRowsAtTheSmallestSize(BuiltInWorkload builtIn) {
        try (TestDatabase database = TestDatabase.create("SELECT")) {
            ScriptLoader.load(database.logins(), builtIn.script(BuiltInWorkload.Size.SMALL), "setup");
            try (Session session = database.login().open()) {
                assertThat(builtIn.workload(BuiltInWorkload.Size.SMALL).statements())
                        .hasSizeGreaterThan(7)
                        .allSatisfy(statement -> assertThat(session.query(statement.sql(), row -> true))
                                .as(statement.name())
                                .isNotEmpty());
            }
        }
    }
}
