package dev.sqlverdict.postgres.server;

import java.util.Locale;

/** The roles of a task. */
public enum Role {
    /** A superuser, for the product's own work. */
    ADMINISTRATOR,
    /** Owns the copied objects and builds proposed DDL. */
    OWNER,
    /** May only read, and runs statements. */
    RUNNER;

    /** Its name in a private server, which needs no quoting and is unlikely to meet one of the source's. */
    public String roleName() {
        return "sqlverdict_" + name().toLowerCase(Locale.ROOT);
    }
}
