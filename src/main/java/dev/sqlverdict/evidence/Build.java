package dev.sqlverdict.evidence;

/** What a change to the database took to make. */
public record Build(long bytes, double millis) {}
