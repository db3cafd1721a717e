package dev.sqlverdict.postgres.connect;

/**
 * The three ways into a copy.
 *
 * @param administrator a superuser, for the product's own work
 * @param owner owns the copied objects and builds proposed DDL; not a superuser
 * @param runner may only read, and runs statements
 */
public record Logins(Login administrator, Login owner, Login runner) {}
