package dev.sqlverdict.evidence;

/** The space and the time that it took to build a change. */
public record BuildCost(long bytes, double millis) {}
