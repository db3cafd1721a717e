package dev.sqlverdict.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskTest {
    private static final Ledger.Booking BOOKING = new Ledger.Booking("tune", "shop", Rung.REAL);

    @TempDir
    Path folder;

    /** Starts a task, prints its folder, and waits. */
    static final class Waiting {
        public static void main(String[] arguments) throws IOException {
            try (Task task = Task.start(StateDirectory.locate(System.getenv()), BOOKING)) {
                System.out.println(task.folder());
                System.in.read();
            }
        }

        private Waiting() {}
    }

    @Test
    void itsFolderIsPrivateAndGoesOnClose() throws IOException {
        StateDirectory home = new StateDirectory(folder.resolve("it's a $home"));
        Task task = Task.start(home, BOOKING);
        Files.writeString(task.folder().resolve("rows"), "x");
        for (Path made : List.of(home.folder(), home.cache(), home.tasks(), task.folder())) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(made)))
                    .isEqualTo("rwx------");
        }
        task.close();
        task.close();
        assertThat(home.tasks()).isEmptyDirectory();
    }

    @Test
    void aStartRemovesWhatACrashLeftAndNothingElse() throws IOException {
        StateDirectory home = new StateDirectory(folder);
        Path bystander = Files.createDirectory(home.tasks().resolve("sqlverdict-notes"));
        Path dead;
        try (ChildJvm crashing = waitingChild()) {
            dead = Path.of(crashing.readLine());
            crashing.signalAll("KILL");
        }
        assertThat(dead).exists();
        try (Task first = Task.start(home, BOOKING);
                Task second = Task.start(home, BOOKING);
                ChildJvm other = waitingChild()) {
            Path others = Path.of(other.readLine());
            Task.start(home, BOOKING).close();
            assertThat(dead).doesNotExist();
            assertThat(List.of(first.folder(), second.folder(), others, bystander))
                    .allMatch(Files::isDirectory);
        }
    }

    @Test
    void aKilledTaskKeepsTheSecondsOfItsLastHeartbeat() throws IOException {
        Ledger ledger = new Ledger(new StateDirectory(folder));
        try (ChildJvm child = waitingChild()) {
            child.readLine();
            ChildJvm.eventually("its heart beats", () -> ledger.tasks().get(0).seconds() > 0);
            assertThat(ledger.tasks().get(0).state()).isEqualTo(Ledger.State.RUNNING);
        }

        assertThat(ledger.tasks())
                .singleElement()
                .matches(task -> task.state() == Ledger.State.KILLED && task.seconds() > 0);
    }

    @Test
    void aHomeThatCannotBeMadeIsNamed() throws IOException {
        StateDirectory home = new StateDirectory(Files.createFile(folder.resolve("file")));
        assertThatThrownBy(() -> Task.start(home, BOOKING))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("SQLVERDICT_HOME");
    }

    private ChildJvm waitingChild() throws IOException {
        return new ChildJvm(Waiting.class, Map.of("SQLVERDICT_HOME", folder.toString()));
    }

    @Test
    void aFailedTaskKeepsItsCauseWithoutTheDatabasesWords() {
        StateDirectory home = new StateDirectory(folder);
        StatementFailure quoting = new StatementFailure("invalid input: \"secret\"", "22P02", null);
        Map<RuntimeException, String> causes = ImmutableMap.of(
                new Failure("t has no column c"),
                "t has no column c",
                new Failure("cannot copy t: " + quoting.getMessage(), quoting),
                "cannot copy t (SQLSTATE 22P02)",
                quoting,
                "a statement or call failed (SQLSTATE 22P02)",
                new StatementFailure("the disk is full", "53100", null),
                "the disk is full",
                new NumberFormatException("secret"),
                "an internal error, java.lang.NumberFormatException");

        causes.keySet().forEach(failure -> {
            try (Task task = Task.start(home, BOOKING)) {
                task.fail(failure);
            }
        });

        Ledger ledger = new Ledger(home);
        assertThat(ledger.tasks())
                .allMatch(task -> task.state() == Ledger.State.FAILED)
                .map(task -> ledger.files(task.id()).get(Ledger.CAUSE))
                .containsExactlyElementsOf(causes.values());
    }

    @Test
    void aCancelledTaskIsNotBlamedForWhatCancellingBreaks() {
        StateDirectory home = new StateDirectory(folder);
        try (Task task = Task.start(home, BOOKING)) {
            task.cancel();
            task.fail(new Failure("the connection is closed"));
        }

        assertThat(new Ledger(home).tasks()).extracting(Ledger.Entry::state).containsExactly(Ledger.State.CANCELLED);
        assertThat(new Ledger(home).files(1)).isEmpty();
    }
}
