package dev.sqlverdict.postgres.server;

import java.util.Locale;

/** The roles of a task. */
public enum TaskRole {
    /** A superuser, for the product's own work. */
    ADMINISTRATOR,
    /** Owns the copied objects and builds proposed DDL. */
    OWNER,
    /** May only read, and runs statements. */
    RUNNER;

    /** Returns the role's name in a private server. It needs no quoting and is unlikely to clash with the source's. */
    public String roleName() {
        return "sqlverdict_" + name().toLowerCase(Locale.ROOT);
    }
}
