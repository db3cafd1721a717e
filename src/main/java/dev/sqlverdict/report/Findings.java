package dev.sqlverdict.report;

import java.util.List;

/** What judging a workload gives, before it is known where it ran and how long it took. */
public record Findings(List<QueryReport> queries, List<Advice> advice, List<Report.Part> parts, List<String> notes) {}
