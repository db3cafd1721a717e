package dev.sqlverdict.postgres.connect;

/**
 * Holds the logins of a sandbox's three roles.
 *
 * @param administrator a superuser, for the product's own work
 * @param owner owns the copied objects and builds proposed DDL; not a superuser
 * @param runner may only read, and runs statements
 */
public record SandboxLogins(Login administrator, Login owner, Login runner) {}
