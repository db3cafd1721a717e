package dev.sqlverdict.analysis;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.ClockReadings;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Node;
import java.util.Set;

/** Tells whether a tree may depend on the clock or on the session's time zone, without the views and routines that it uses. */
public final class TimeDependence {
    private static final String[] CLOCK_WORDS = {
        "current_timestamp",
        "current_date",
        "current_time",
        "localtimestamp",
        "localtime",
        "now",
        "transaction_timestamp",
        "statement_timestamp",
        "clock_timestamp",
        "timeofday",
        "age"
    };
    private static final String[] ZONE_WORDS = {
        "timestamptz", "timetz", "timezone", "to_timestamp", "make_timestamptz", "date_trunc"
    };

    /** Those of SQLite's date functions. */
    private static final Set<String> ZONE_MODIFIERS = Set.of("localtime", "utc");

    private TimeDependence() {}

    /** It errs towards yes, as for a 'today' that is only a text. */
    public static boolean readsClock(Node tree) {
        UsedTerms terms = UsedTerms.in(tree);
        return terms.hasAny(CLOCK_WORDS)
                || hasLiteral(terms, ClockReadings.WORDS)
                || tree.all(Expr.Call.class).stream().anyMatch(TimeDependence::omitsMoment);
    }

    /** Whether it names a type, operator, function or modifier that works in the session's time zone. */
    public static boolean namesZone(Node tree) {
        UsedTerms terms = UsedTerms.in(tree);
        return terms.hasAny(ZONE_WORDS)
                || (terms.hasAny("zone", "local") && terms.hasAny("with", "at"))
                || hasLiteral(terms, ZONE_MODIFIERS);
    }

    private static boolean omitsMoment(Expr.Call call) {
        return ClockReadings.DATE_FUNCTIONS.contains(call.simpleName())
                && call.arguments().size() == (call.is("strftime") ? 1 : 0);
    }

    private static boolean hasLiteral(UsedTerms terms, Set<String> wanted) {
        return terms.literals().stream().anyMatch(literal -> wanted.contains(Ascii.toLowerCase(literal.strip())));
    }
}
