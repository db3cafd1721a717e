package dev.sqlverdict.postgres.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.testing.TestDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTest {
    @ParameterizedTest
    @ValueSource(ints = {14, 15, 18})
    void theRunnerReadsWhatTheOwnerMadeAndChangesNothing(int major) {
        try (TestDatabase database = TestDatabase.create(major, "CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 7 AS a");
                Session runner = database.logins().runner().open()) {
            assertThat(runner.text("SHOW server_version")).startsWith(major + ".");
            assertThat(runner.text("SELECT a FROM s.t")).isEqualTo("7");
            assertThatThrownBy(() -> runner.execute("DELETE FROM s.t")).hasMessageContaining("permission denied");
            assertThatThrownBy(() -> runner.execute("CREATE TABLE public.u ()"))
                    .hasMessageContaining("permission denied");
        }
    }
}
