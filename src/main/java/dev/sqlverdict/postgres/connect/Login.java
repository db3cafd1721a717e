package dev.sqlverdict.postgres.connect;

/** Opens connections to one database as one role. */
@FunctionalInterface
public interface Login {
    /** Connects, or throws a {@code Failure} whose one line names the cause and holds no password. */
    Session open();
}
