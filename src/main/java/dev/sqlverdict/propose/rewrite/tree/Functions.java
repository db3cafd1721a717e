package dev.sqlverdict.propose.rewrite.tree;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.propose.rewrite.tree.Expr.Bracketed;
import dev.sqlverdict.propose.rewrite.tree.Expr.Call;
import dev.sqlverdict.propose.rewrite.tree.Expr.Cast;
import dev.sqlverdict.propose.rewrite.tree.Expr.Constant;
import dev.sqlverdict.propose.rewrite.tree.Expr.Infix;
import dev.sqlverdict.propose.rewrite.tree.Expr.Row;
import java.util.Set;

/** What is known of built-in functions. Any other may be volatile, an aggregate or return many rows, so no rule moves it. */
public final class Functions {
    private static final Set<String> AGGREGATES = words("""
            count sum avg min max bool_and bool_or every bit_and bit_or stddev stddev_pop stddev_samp variance var_pop
            var_samp corr covar_pop covar_samp array_agg string_agg json_agg jsonb_agg json_object_agg jsonb_object_agg
            percentile_cont percentile_disc mode""");
    private static final Set<String> WINDOW_FUNCTIONS =
            words("row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value");
    private static final Set<String> NEVER_FAILING = words("""
            coalesce nullif greatest least lower upper initcap length char_length left right trim btrim ltrim rtrim concat
            concat_ws replace position strpos starts_with md5 reverse abs round trunc floor ceil ceiling sign now date date_trunc
            date_part extract age to_char row grouping rollup cube to_json to_jsonb jsonb_typeof cardinality array_length
            json_build_array jsonb_build_array transaction_timestamp""");
    private static final Set<String> OTHER_SCALARS = words("""
            substr substring split_part lpad rpad format regexp_replace translate mod div power sqrt ln log exp width_bucket
            to_date to_timestamp to_number make_date make_timestamp make_interval date_bin timezone json_build_object
            jsonb_build_object jsonb_array_length jsonb_extract_path_text array_to_string string_to_array to_tsvector
            to_tsquery plainto_tsquery websearch_to_tsquery ts_rank current_setting""");

    private Functions() {}

    public static boolean isAggregate(Call call) {
        return call.window() == null && AGGREGATES.contains(call.name());
    }

    public static boolean isOrderedSet(String name) {
        return Set.of("percentile_cont", "percentile_disc", "mode").contains(name);
    }

    /** Whether an aggregate gives the same answer however often each of its rows is repeated. */
    public static boolean ignoresDuplicates(Call aggregate) {
        return aggregate.distinct() || aggregate.is("min", "max", "bool_and", "bool_or", "every", "bit_and", "bit_or");
    }

    public static boolean isScalar(Call call) {
        return NEVER_FAILING.contains(call.name()) || OTHER_SCALARS.contains(call.name());
    }

    public static boolean isGroupingSet(Expr expr) {
        return expr instanceof Row
                || (expr instanceof Call call && call.is("rollup", "cube"))
                || expr instanceof Bracketed;
    }

    /** Whether running it more or less often changes nothing. */
    public static boolean isRepeatable(Node node) {
        return node.all(Node.class).stream().allMatch(each -> {
            if (each instanceof FromItem.Stored stored && stored.table().kind() == Table.Kind.VIEW) {
                return stored.definition() != null && isRepeatable(stored.definition());
            }
            return !(each instanceof Call call)
                    || isScalar(call)
                    || AGGREGATES.contains(call.name())
                    || WINDOW_FUNCTIONS.contains(call.name());
        });
    }

    /** Whether some row could make it raise an error other than an overflow, so that it must not see more rows than it did. */
    public static boolean canFail(Node node) {
        return node.all(Expr.class).stream().anyMatch(each -> {
            if (each instanceof Infix infix) {
                return infix.is("/", "%", "^") && !(infix.right() instanceof Constant divisor && divisor.isNumber());
            } else if (each instanceof Cast cast) {
                String from = Types.of(cast.operand());
                String to = Types.named(cast.type());
                return !cast.isConstant()
                        && !Types.isText(to)
                        && !(Types.isMoment(from) && Types.isMoment(to))
                        && !(Types.isExactNumber(from) && Ascii.equalsIgnoreCase(cast.type(), "numeric"));
            }
            return each instanceof Call call
                    && OTHER_SCALARS.contains(call.name())
                    && !call.isConstant()
                    && !(call.is("substr", "substring")
                            && call.arguments().size() == 3
                            && call.arguments().get(2).isConstant());
        });
    }

    private static Set<String> words(String text) {
        return ImmutableSet.copyOf(
                Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(text));
    }
}
