package dev.sqlverdict.postgres.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.ExtendedStatistics.Stored;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.testing.TestDatabase;
import org.junit.jupiter.api.Test;

class ExtendedStatisticsTest {
    @Test
    void theServersOwnBytesPassAndEditedOnesDoNot() {
        try (TestDatabase database = TestDatabase.create("""
                        CREATE TABLE t AS SELECT n % 10 AS a, n % 10 AS b, n % 5 AS c FROM generate_series(1, 1000) n;
                        CREATE STATISTICS s ON a, b, c FROM t; ANALYZE t;
                        """);
                Session session = database.login().open()) {
            String distinct = session.text("SELECT encode(n_distinct::bytea, 'hex') FROM pg_stats_ext");
            String dependencies = session.text("SELECT encode(dependencies::bytea, 'hex') FROM pg_stats_ext");
            Name name = new Name("public", "s");

            assertThat(new Stored(name, "", distinct, dependencies).isWellFormed())
                    .isTrue();
            assertThat(new Stored(name, "", distinct.substring(0, distinct.length() - 4), "").isWellFormed())
                    .isFalse();
            assertThat(new Stored(name, "", "", dependencies.substring(0, 16) + "ffffffff" + dependencies.substring(24))
                            .isWellFormed())
                    .isFalse();
            assertThat(new Stored(name, "", "not hex", "").isWellFormed()).isFalse();
        }
    }
}
