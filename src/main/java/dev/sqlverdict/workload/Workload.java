package dev.sqlverdict.workload;

import java.util.List;
import java.util.Optional;

/**
 * The statements to tune, each under a name of its own.
 *
 * @param passedOver how many utility statements, such as BEGIN or DDL, the input held besides
 * @param notes what the user should know of how the input was read, a sentence each
 * @param searchPath the schemas in which the statements look up names, unquoted; none for the source's own
 */
public record Workload(
        List<Statement> statements,
        List<Skipped> skipped,
        long passedOver,
        List<String> notes,
        List<String> searchPath) {
    public Workload(List<Statement> statements, List<Skipped> skipped, long passedOver) {
        this(statements, skipped, passedOver, List.of(), List.of());
    }

    /** A statement that cannot be judged, and why. */
    public record Skipped(String name, String sql, int line, String cause) {
        public static Skipped of(Statement statement, String cause) {
            return new Skipped(statement.name(), statement.sql(), statement.line(), cause);
        }

        public String reason() {
            return "line " + line + ": " + cause;
        }
    }

    public Optional<Statement> statement(String name) {
        return statements.stream()
                .filter(statement -> statement.name().equals(name))
                .findFirst();
    }
}
