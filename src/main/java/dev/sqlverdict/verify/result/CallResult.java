package dev.sqlverdict.verify.result;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.evidence.ResultColumn;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one call returned. Close it to free its file. */
public final class CallResult implements AutoCloseable {
    private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");

    private final List<ResultColumn> columns;
    private final SpillableRows rows;

    CallResult(List<ResultColumn> columns, SpillableRows rows) {
        this.columns = columns;
        this.rows = rows;
    }

    public List<ResultColumn> columns() {
        return columns;
    }

    /** Whether the result also lists the rows that the call wrote. */
    boolean showsWrites() {
        return Collections.indexOfSubList(columns, StatementRunner.WRITES) >= 0;
    }

    /** Returns a view of the same rows, whose numbers compare by value with the other result's numbers. */
    CallResult comparableWith(CallResult other) {
        return new CallResult(
                Streams.zip(columns.stream(), other.columns.stream(), CallResult::looser)
                        .toList(),
                rows);
    }

    private static ResultColumn looser(ResultColumn own, ResultColumn other) {
        return isNumber(own) && isNumber(other)
                ? new ResultColumn(own.name(), own.type(), Comparators.max(own.equality(), other.equality()))
                : own;
    }

    private static boolean isNumber(ResultColumn column) {
        return column.equality() != ResultColumn.Equality.TEXT || INTEGERS.contains(column.type());
    }

    public long size() {
        return rows.size();
    }

    public Iterable<List<@Nullable String>> rows() {
        return rows;
    }

    /** Moves the rows out of memory, for a result that is kept while many others are made. */
    public CallResult spillToDisk() {
        rows.writeHeld();
        return this;
    }

    @Override
    public void close() {
        rows.close();
    }
}
