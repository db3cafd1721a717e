package dev.sqlverdict.proposal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.sqlverdict.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MigrationFileTest {
    private static final String CHANGELOG = """
            --liquibase formatted sql
            --property name:table value:wrong dbms:oracle
            --property name:table value:loans
            --changeset ann:1
            CREATE INDEX a ON ${table} (a)
            --rollback DROP INDEX a;
            -- changeset "ann b":2 dbms:mysql,h2
            CREATE INDEX mysql ON t (a);
            --changeset ann:3 dbms:!h2 splitStatements:false endDelimiter:\\n/ failOnError:false context:prod
            DO $$ BEGIN PERFORM 1; END $$
            /
            SELECT 4 /
            2
            /
            /* liquibase rollback
            DROP TABLE t;
            */
            --changeset ann:4 ignore:true
            DROP TABLE ignored;
            --changeset ann:5 runInTransaction:false
            --ignoreLines:1
            DROP TABLE one;
            --ignoreLines:start
            DROP TABLE two;
            --ignoreLines:end
            CREATE INDEX CONCURRENTLY e ON t (e);
            """;

    @Test
    void aChangelogGivesWhatLiquibaseWouldRunOnThisEngine() {
        Migration migration =
                new MigrationFile("postgresql", Map.of(), null).parse("log.sql", CHANGELOG.replace("\n", "\r\n"));

        assertThat(migration.steps().stream().map(step -> step.line() + " " + step.mayFail() + " " + step.sql()))
                .containsExactly(
                        "5 false CREATE INDEX a ON loans (a)",
                        "10 true DO $$ BEGIN PERFORM 1; END $$",
                        "12 true SELECT 4 /\n2",
                        "26 false CREATE INDEX CONCURRENTLY e ON t (e)");
        assertThat(migration.notes()).singleElement().asString().contains("ann:3");
    }

    @Test
    void changesetsThatTheSourceHasAreLeftOut(@TempDir Path folder) throws IOException {
        List<Path> file = List.of(Files.writeString(folder.resolve("log.sql"), CHANGELOG));

        assertThat(new MigrationFile("postgresql", Map.of(), "5").read(file).steps())
                .extracting(Migration.Step::line)
                .containsExactly(26);
        assertThatThrownBy(() -> new MigrationFile("postgresql", Map.of(), "bob:5").read(file))
                .hasMessageContaining("no changeset bob:5");
    }

    @Test
    void commentsRowsAndAnUndoSectionAreNoStatements() {
        Migration migration =
                new MigrationFile("postgresql", Map.of("flyway:defaultSchema", "a$1"), null).parse("V1.sql", """
                CREATE TABLE ${flyway:defaultSchema}.t (
                    -- name: what it's called, as in ${unknown}
                    name text DEFAULT '${unknown}');
                COPY t FROM stdin;
                it's
                \\.
                -- +goose Down
                DROP TABLE t;
                """);

        assertThat(migration.steps()).hasSize(2);
        assertThat(migration.steps().get(0).sql())
                .startsWith("CREATE TABLE a$1.t")
                .endsWith("'${unknown}')");
        assertThat(migration.steps().get(1).rows()).containsExactly("it's");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-- Up Migration|UP;|-- Down Migration|DOWN;",
                "---- down migration ----|DOWN;|---- up migration ----|UP;",
                "-- Down migration is not needed, as the comment of a Flyway file may say|UP;",
                "UP;|---- create above / drop below ----|DOWN;",
                "-- +goose Down|DOWN;|-- +goose Up|UP;",
                "-- +migrate Up notransaction|UP;|-- +migrate Down|DOWN;",
                "-- migrate:up|-- migrate:down|DOWN;|-- migrate:up transaction:false|UP;|-- migrate:down|DOWN;",
                "-- // First|UP;|-- //@UNDO|DOWN;",
                "# Users|# --- !Ups|UP;|# --- !Downs|DOWN;",
                "-- !Ups|UP;|-- !Downs|DOWN;",
                "--changeset a:1|UP;|--rollback DOWN;|/* liquibase rollback|DOWN;|*/"
            })
    void runsNoDownSection(String lines) {
        assertThat(new MigrationFile("postgresql", Map.of(), null)
                        .parse("1.sql", lines.replace("|", "\r\n"))
                        .steps())
                .singleElement()
                .satisfies(step -> {
                    assertThat(step.sql()).isEqualTo("UP");
                    assertThat(step.line())
                            .isEqualTo(List.of(lines.split("\\|", -1)).indexOf("UP;") + 1);
                });
    }

    @Test
    void runsNoUndoFile(@TempDir Path folder) throws IOException {
        List<String> forward = List.of("1_a.up.sql", "V2__drill_down.sql", "Users__a.sql", "3-drill-down.sql");
        List<String> undoing = List.of(
                "1_a.down.sql",
                "U2.1__a.sql",
                "down.sql",
                "a.rollback.sql",
                "001.undo.a.sql",
                "20260101000000-a-down.sql");
        List<Path> files = new ArrayList<>();
        for (String name : Iterables.concat(forward, undoing)) {
            files.add(Files.writeString(folder.resolve(name), "SELECT 1;"));
        }
        Migration migration = new MigrationFile("postgresql", Map.of(), null).read(files);
        assertThat(migration.steps()).extracting(Migration.Step::file).isEqualTo(forward);
        assertThat(migration.notes()).hasSameSizeAs(undoing).allMatch(note -> note.contains("undoes a migration"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TABLE "${schema}".t () | V1.sql, line 2: ${schema} has no value; add --placeholder schema=VALUE
            \\i other.sql                 | V1.sql, line 2: a migration cannot hold psql's commands
            <databaseChangeLog>           | V1.sql is not SQL
            """, quoteCharacter = '~')
    void whatCannotBeReadIsNamed(String text, String message) {
        assertThatThrownBy(() -> new MigrationFile("postgresql", Map.of(), null).parse("V1.sql", "\n" + text))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith(message);
    }
}
