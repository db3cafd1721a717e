package dev.sqlverdict.privacy;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.proposal.RefusalReason;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes errors in the program's own words. The engine's message, which may hold data, only selects them. */
final class ErrorText {
    private static final Pattern STATE = Pattern.compile("[0-9][0-9A-Z][0-9P][0-9][0-9A-Z]|P000[0-4]|XX00[0-2]");

    /** Matches the engines' messages about a missing column or table. */
    private static final Pattern MISSING = Pattern.compile(
            "^(?:no such )?(column|relation|table):? \"?(?:\\w+\\.)?(\\w+)\"?(?: does not exist|\\)?$)");

    /** Maps an SQLSTATE, or else its class, to a description. */
    private static final Map<String, String> CATEGORIES = ImmutableMap.<String, String>builder()
            .put("42601", "syntax error")
            .put("42703", "a column does not exist")
            .put("42P01", "a table or alias does not exist")
            .put("42702", "a column's name is ambiguous")
            .put("42803", "a column is neither grouped nor aggregated")
            .put("42883", "no function or operator takes these types")
            .put("42804", "types do not match")
            .put("42704", "an object, such as a type or an operator class, does not exist")
            .put("42P17", "invalid definition, such as a function in an index that is not immutable")
            .put("42501", "not permitted")
            .put("22012", "division by zero")
            .put("57014", "timed out")
            .put("0A", "not supported")
            .put("21", "a subquery returns more than one row")
            .put("22", "a value does not fit its type or function")
            .put("23", "a constraint is violated")
            .put("25", "not allowed in this transaction")
            .put("42", "the statement is not valid")
            .put("53", "out of disk or memory")
            .put("54", "a limit of the database is exceeded")
            .put("P0", "a routine raised an error")
            .buildOrThrow();

    /** Maps a phrase in a result comparison's detail to a description without data. */
    private static final Map<String, String> DIFFERENCES = ImmutableMap.of(
            "only the rewrite fails",
            "only the rewrite fails",
            "only the original fails",
            "only the original fails",
            "fails in another way",
            "it fails in another way",
            "columns instead of",
            "another number of columns",
            "rows instead of",
            "another number of rows",
            "row instead of",
            "another number of rows",
            "instead of",
            "a column has another name or type");

    private ErrorText() {}

    static Disclosure of(RuntimeException failure, SqlMasker masker) {
        if (failure instanceof StatementFailure statement) {
            return state(statement.sqlState());
        }
        return failure instanceof Refusal refusal
                ? Disclosure.of("refused: %s", refusal(refusal.grounds(), masker))
                : Disclosure.of("the work could not be done");
    }

    /** A routine can raise any five characters as its SQLSTATE, so only one of a known class and form is shown. */
    static Disclosure state(@Nullable String state) {
        String category = state == null || !STATE.matcher(state).matches()
                ? null
                : CATEGORIES.getOrDefault(state, CATEGORIES.get(state.substring(0, 2)));
        return new Disclosure(
                category == null ? "the database raised an error" : "SQLSTATE " + state + ", " + category);
    }

    static Disclosure refusal(RefusalReason grounds, SqlMasker masker) {
        if (masker.isOpen()) {
            return new Disclosure(grounds.text());
        } else if (grounds instanceof RefusalReason.Rule rule) {
            List<String> parts = Lists.transform(
                    rule.parts(),
                    part -> masker.sql(part, SqlMasker.Origin.ANSWER).text());
            return new Disclosure(new RefusalReason.Rule(rule.template(), parts).text());
        }
        Matcher missing = MISSING.matcher(grounds.text());
        return missing.find()
                ? Disclosure.of("there is no %s %s", new Disclosure(missing.group(1)), masker.name(missing.group(2)))
                : state(((RefusalReason.Quoted) grounds).sqlState());
    }

    static Disclosure difference(String detail) {
        return new Disclosure(DIFFERENCES.entrySet().stream()
                .filter(entry -> detail.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("other values or another order"));
    }
}
