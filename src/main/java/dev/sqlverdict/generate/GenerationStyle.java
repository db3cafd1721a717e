package dev.sqlverdict.generate;

/**
 * The probabilities with which one database is generated.
 *
 * @param sharing how often a value repeats an earlier one, which makes ties, duplicates, groups and fan-out
 * @param nulls how often a nullable value is NULL
 */
public record GenerationStyle(double sharing, double nulls) {}
