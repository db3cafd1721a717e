package dev.sqlverdict.sandbox;

import com.google.common.base.Throwables;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.failure.Failure;
import java.nio.file.FileSystemException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes why a task failed, without values or passwords, so that the ledger can keep the text. */
final class FailureCause {
    /** SQLSTATEs for connections, logins, grants, locks and resources. Their messages quote no rows or statements. */
    private static final List<String> HARMLESS_STATES = List.of("08", "28", "3D", "42501", "53", "55", "57", "58");

    private FailureCause() {}

    /** A database's or a library's message may quote a value or a password, so only our own prefix is kept. */
    static String of(RuntimeException failure) {
        if (!(failure instanceof Failure own)) {
            return "an internal error, " + failure.getClass().getName();
        }
        List<Throwable> chain = Throwables.getCausalChain(failure);
        Optional<String> state = chain.stream().flatMap(FailureCause::state).findFirst();
        boolean harmless = state.map(code -> HARMLESS_STATES.stream().anyMatch(code::startsWith))
                .orElseGet(() -> chain.stream()
                        .allMatch(each -> each instanceof Failure || each instanceof FileSystemException));
        if (harmless) {
            return own.getMessage();
        }
        int end = own instanceof StatementFailure ? -1 : own.getMessage().indexOf(": ");
        return (end < 0 ? "a statement or call failed" : own.getMessage().substring(0, end))
                + state.map(code -> " (SQLSTATE " + code + ")").orElse("");
    }

    private static Stream<String> state(Throwable error) {
        return Stream.ofNullable(
                error instanceof StatementFailure statement
                        ? statement.sqlState()
                        : error instanceof SQLException sql ? sql.getSQLState() : null);
    }
}
