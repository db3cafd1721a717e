package dev.sqlverdict.analysis;

import static dev.sqlverdict.sql.ast.Functions.words;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.sqlverdict.analysis.SoughtValue.Test;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.ColumnStatistics.CommonValue;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells constants that are the same in every call of a statement from those that are one sample of many. A boolean, an
 * enum or a rare status is fixed, and a year, tenant, store, country or name is not.
 *
 * <p>Statistics cannot tell a rare status from a rare tenant, so a status also has to be called one, by its column's name or by its
 * own. Mistaking a status for a sample costs little, since the index with that column as a key serves it too.
 */
public final class FixedValues {
    /** A status is rare up to this share of the rows. */
    private static final double RARE = 0.35;

    /** A "type" or "kind" may be picked from a list by users, so it counts as fixed only up to this share. */
    private static final double RARE_KIND = 0.05;

    /** A constant counts as fixed if a log shows it this often, and never another in its place. */
    private static final long LONG_LOG_CALLS = 200;

    private static final Set<String> STATUS_NAMES =
            words("status state stage phase outcome result severity level priority visibility");
    private static final Set<String> KIND_NAMES = words("kind type");
    private static final Set<String> CALENDAR_NAMES = words("year yr fy quarter month week day date period season");
    private static final Set<String> IDENTITY_NAMES = words(
            "id no nr num number key name tenant store shop branch site org"
                    + " organization company account customer client user owner region country city town shard version");
    private static final Set<String> ADDRESS_NAMES = words("city town zip zipcode postcode postal street");
    private static final Set<String> STATUS_VALUES =
            words("new open pending queued waiting scheduled ready running started"
                    + " processing active inactive enabled disabled draft published archived deleted closed done completed"
                    + " finished failed failure error retry cancelled canceled expired blocked suspended approved rejected"
                    + " paid unpaid overdue refunded sent unsent unread");
    private static final Set<String> TRUTH_VALUES = words("0 1 t f y n true false yes no");

    private static final Pattern WORD_BOUNDARY = Pattern.compile("[^\\p{Alnum}]+|(?<=\\p{Lower})(?=\\p{Upper})");
    private static final Pattern STARTS_WITH_YEAR = Pattern.compile("(?s)\\D{0,3}(19|20)\\d\\d.*");

    private FixedValues() {}

    /** Returns the constants in the index that are not fixed. */
    public static List<SoughtValue> samplesIn(IndexDefinition index, Catalog catalog) {
        return catalog.table(index.table()).stream()
                .flatMap(table -> SoughtValue.in(index, table, catalog.dialect()).stream()
                        .filter(sought -> !isFixed(sought, table)))
                .toList();
    }

    /** Whether the schema and the statistics show that the constant is the same in every call. */
    public static boolean isFixed(SoughtValue sought, Table table) {
        Column column = sought.column();
        String value = Ascii.toLowerCase(sought.value());
        String noun = noun(column);
        if (column.type().family() == DataType.Family.BOOLEAN || column.type().family() == DataType.Family.ENUM) {
            return true;
        } else if (sought.test() != Test.KEEPS && (value.isEmpty() || value.equals("0"))) {
            // Like a NULL test, it tells the rows that have a value from those that have none.
            return true;
        } else if (!column.isStatusLike(table) || IDENTITY_NAMES.contains(noun) || CALENDAR_NAMES.contains(noun)) {
            return false;
        } else if (TRUTH_VALUES.contains(value) && holdsOnlyTruthValues(column)) {
            return true;
        }
        double share = sought.test() == Test.KEEPS ? share(column, sought.value()) : 0;
        if (STATUS_VALUES.contains(value) || (STATUS_NAMES.contains(noun) && !isPartOfAddress(sought, table))) {
            return share <= RARE;
        }
        return KIND_NAMES.contains(noun) && share <= RARE_KIND;
    }

    /**
     * Whether a log shows that the constant is the same in every call. No log is long enough to show that of a date or a year.
     *
     * @param calls how often it was seen with this constant, and never with another
     */
    public static boolean isFixedByLog(SoughtValue sought, long calls) {
        return calls >= LONG_LOG_CALLS
                && !CALENDAR_NAMES.contains(noun(sought.column()))
                && !STARTS_WITH_YEAR.matcher(sought.value()).matches();
    }

    /** Returns the word that says what the column holds: "status" for {@code order_status_code}. */
    private static String noun(Column column) {
        List<String> words = wordsOf(column).stream()
                .filter(word -> !word.equals("code") && !word.equals("cd"))
                .toList();
        return words.isEmpty() ? "" : words.get(words.size() - 1);
    }

    private static List<String> wordsOf(Column column) {
        return Splitter.on(WORD_BOUNDARY)
                .omitEmptyStrings()
                .splitToStream(column.name())
                .map(Ascii::toLowerCase)
                .toList();
    }

    /** Whether a column called "state" holds a region such as Texas, rather than a status. */
    private static boolean isPartOfAddress(SoughtValue sought, Table table) {
        return noun(sought.column()).equals("state")
                && (sought.value().matches("[A-Z]{2,3}")
                        || table.columns().stream()
                                .flatMap(column -> wordsOf(column).stream())
                                .anyMatch(ADDRESS_NAMES::contains));
    }

    /** Whether the column is used as a boolean, as in SQLite, which has no such type. */
    private static boolean holdsOnlyTruthValues(Column column) {
        return column.statistics() != null
                && column.statistics().distinct() <= 2
                && column.statistics().common().stream()
                        .allMatch(common -> TRUTH_VALUES.contains(Ascii.toLowerCase(common.value())));
    }

    /** Returns the value's share of the rows, or zero if it is too rare for the statistics to list it. */
    private static double share(Column column, String value) {
        List<CommonValue> listed =
                column.statistics() == null ? List.of() : column.statistics().common();
        return listed.stream()
                .filter(common -> common.value().stripTrailing().equals(value))
                .mapToDouble(CommonValue::share)
                .sum();
    }
}
