package dev.sqlverdict.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sqlverdict.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
    private static final Ledger.Booking BOOKING = new Ledger.Booking("tune", "shop", Rung.REAL);

    @TempDir
    Path folder;

    @Test
    void aLedgerOfFormatOneStillOpens() throws IOException {
        Files.write(home().ledger(), Resources.toByteArray(Resources.getResource(LedgerTest.class, "ledger-1.db")));
        Ledger ledger = new Ledger(home());

        assertThat(ledger.sources())
                .containsExactly(new SavedSource(
                        "shop", "postgresql://reader@db:5432/shop", Rung.REAL, SavedSource.Exposure.OPEN));
        assertThat(ledger.tasks())
                .containsExactly(
                        new Ledger.Entry(1, BOOKING, Ledger.State.DONE, Instant.parse("2027-01-02T06:00:00Z"), 12.5),
                        new Ledger.Entry(2, BOOKING, Ledger.State.KILLED, Instant.parse("2027-01-02T06:01:00Z"), 4));
        assertThat(ledger.files(1)).containsEntry("report.txt", "No change.\n");
        assertThat(ledger.leftovers()).containsExactly(new Ledger.Leftover(2, "postgresql://admin@lab:5432/postgres"));
    }

    @Test
    void aDamagedLedgerIsNamed() throws IOException {
        Files.writeString(home().ledger(), "not a database, though long enough to be taken for one");

        assertThatThrownBy(() -> Task.start(home(), BOOKING))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("ledger.db: it is damaged");
        assertThat(home().tasks()).isEmptyDirectory();
    }

    @Test
    void aNewerFormatIsLeftAlone() {
        new LedgerFile(home()).change("PRAGMA user_version = 2");

        assertThatThrownBy(() -> new Ledger(home()).sources()).hasMessageContaining("a newer sqlverdict wrote it");
    }

    @Test
    void aLockedLedgerIsWaitedFor() throws SQLException {
        try (Task task = Task.start(home(), BOOKING);
                Connection other = DriverManager.getConnection(
                        "jdbc:sqlite:" + home().ledger().toUri());
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN EXCLUSIVE");
            CompletableFuture<Void> finishing =
                    CompletableFuture.runAsync(() -> task.finish(Map.of("report.txt", "é")));
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
            assertThat(finishing).isNotDone();
            statement.execute("COMMIT");
            finishing.join();
        }
        assertThat(new Ledger(home()).files(1)).containsEntry("report.txt", "é");
    }

    private StateDirectory home() {
        return new StateDirectory(folder.resolve("a ?home #1"));
    }
}
