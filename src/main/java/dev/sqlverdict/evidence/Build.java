package dev.sqlverdict.evidence;

/** The space and the time that it took to build a change. */
public record Build(long bytes, double millis) {}
