package dev.sqlverdict.verify.result;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.evidence.ResultColumn;
import dev.sqlverdict.evidence.ResultComparison;
import dev.sqlverdict.sql.Quoting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides whether a result is one that the original query could have returned. */
public final class ResultComparer {
    private final Path folder;

    /** Large results are kept in the folder, which must be as private as the data. */
    public ResultComparer(Path folder) {
        this.folder = folder;
    }

    public CallResult capture(StatementRunner runner, Call call, Duration limit) {
        SpillableRows rows = new SpillableRows(folder);
        try {
            CallResult result = new CallResult(runner.describe(call).columns(), rows);
            runner.rows(call, limit, row -> {
                rows.add(row);
                return true;
            });
            return result;
        } catch (RuntimeException exception) {
            rows.close();
            throw exception;
        }
    }

    /** Runs both and compares. An error in either is thrown as {@link StatementFailure}. */
    public ResultComparison compare(StatementRunner runner, Call original, Call rewritten, Duration limit) {
        try (CallResult expected = capture(runner, original, limit);
                CallResult actual = capture(runner, rewritten, limit)) {
            return compare(runner, original, expected, actual, limit);
        }
    }

    /** Compares two results: their columns' names and types, and their rows. */
    public ResultComparison compare(
            StatementRunner runner, Call original, CallResult expected, CallResult actual, Duration limit) {
        ResultComparison rows = compareRows(runner, original, expected, actual, limit);
        return labelDifference(expected, actual).map(rows::withOtherColumns).orElse(rows);
    }

    /** Says which columns have another name or type, if both results have the same number of columns. */
    public static Optional<String> labelDifference(CallResult expected, CallResult actual) {
        List<ResultColumn> wanted = expected.columns();
        List<ResultColumn> given = actual.columns();
        if (wanted.size() != given.size() || wanted.equals(given)) {
            return Optional.empty();
        }
        return Optional.of(IntStream.range(0, wanted.size())
                .filter(index -> !wanted.get(index).equals(given.get(index)))
                .mapToObj(index -> "column " + (index + 1) + " is " + label(given.get(index)) + " instead of "
                        + label(wanted.get(index)))
                .collect(joining(", ")));
    }

    /**
     * Compares the rows, whatever the columns' names and types. Unless they agree row by row, the original is run again, to see
     * what its order leaves open.
     */
    public ResultComparison compareRows(
            StatementRunner runner, Call original, CallResult seen, CallResult actual, Duration limit) {
        if (seen.columns().size() != actual.columns().size()) {
            return ResultComparison.different("it returns " + actual.columns().size() + " columns instead of "
                    + seen.columns().size());
        }
        CallResult expected = seen.comparableWith(actual);
        Optional<String> difference = writeDifference(expected, actual).or(() -> rowDifference(expected, actual));
        ResultComparison same = ResultComparison.same("no difference on the data");
        if (difference.isEmpty()) {
            return same;
        }
        try (AllowedResults allowed = AllowedResults.of(runner, original, expected, limit, folder)) {
            if (allowed.include(actual)) {
                return same;
            }
            try (CallResult again = capture(runner, original, limit)) {
                return allowed.include(again)
                        ? ResultComparison.different(difference.get())
                        : ResultComparison.inconclusive("the original returns other rows from one run to the next");
            }
        } catch (StatementFailure failure) {
            return expected.size() != actual.size()
                    ? ResultComparison.different(difference.get())
                    : ResultComparison.inconclusive(
                            difference.get() + ", and the run that would tell whether those rows tie "
                                    + (failure.timedOut() ? "timed out" : "failed"));
        }
    }

    private static String label(ResultColumn column) {
        return Quoting.identifier(column.name()) + " " + column.type();
    }

    private static Optional<String> writeDifference(CallResult expected, CallResult actual) {
        if (!expected.showsWrites()) {
            return Optional.empty();
        }
        int table = expected.columns().size() - StatementRunner.WRITES.size();
        Function<CallResult, Multiset<List<@Nullable String>>> writes =
                result -> ImmutableMultiset.copyOf(Iterables.filter(result.rows(), row -> row.get(table) != null));
        return Sets.symmetricDifference(
                        writes.apply(expected).entrySet(), writes.apply(actual).entrySet())
                .stream()
                .map(entry -> "it writes other rows to "
                        + requireNonNull(entry.getElement()).get(table))
                .findFirst();
    }

    private static Optional<String> rowDifference(CallResult expected, CallResult actual) {
        if (expected.size() != actual.size()) {
            return Optional.of("it returns " + FigureFormat.count(actual.size(), "row", "rows") + " instead of "
                    + expected.size());
        }
        RowEquality equality = RowEquality.of(expected.columns());
        Iterator<List<@Nullable String>> others = actual.rows().iterator();
        long position = 0;
        for (List<@Nullable String> row : expected.rows()) {
            position++;
            int column = equality.difference(row, others.next());
            if (column >= 0) {
                return Optional.of("the rows or their order differ, first at row " + position + " in column "
                        + Quoting.identifier(expected.columns().get(column).name()));
            }
        }
        return Optional.empty();
    }
}
