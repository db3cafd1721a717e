package dev.sqlverdict.generate.bulk;

import dev.sqlverdict.sql.Name;
import java.util.List;

/** Columns of two tables that the workload compares for equality, pair by pair. */
public record EquiJoin(Name table, List<String> columns, Name target, List<String> targetColumns) {}
