package dev.sqlverdict.analysis;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.ast.UniqueKeys;
import java.util.List;
import java.util.Set;

/** Tells which parts of a bound tree can raise an error for some rows. */
public final class RuntimeErrors {
    private static final Set<String> NEVER_FAILING = Functions.words("""
            coalesce nullif greatest least lower upper initcap length char_length left right trim btrim ltrim rtrim concat
            concat_ws replace position strpos starts_with md5 reverse abs round trunc floor ceil ceiling sign now date date_trunc
            date_part extract age to_char row grouping rollup cube to_json to_jsonb jsonb_typeof cardinality array_length
            json_build_array jsonb_build_array transaction_timestamp""");

    private RuntimeErrors() {}

    /**
     * Whether some row could make it raise an error other than an overflow. If so, a rewrite must not evaluate it for
     * more rows.
     */
    public static boolean canFail(Node node) {
        Set<Expr> sets = node.all(Infix.class).stream()
                .filter(Infix::takesSet)
                .map(Infix::right)
                .collect(toImmutableSet());
        return node.all(Expr.class).stream().anyMatch(each -> {
            if (each instanceof Subquery subquery) {
                return subquery.keyword().isEmpty()
                        && !sets.contains(subquery)
                        && !subquery.inputs().isEmpty()
                        && !hasOneRowAtMost(subquery.query());
            } else if (each instanceof Infix infix) {
                return infix.is(Operator.DIVIDE, Operator.MODULO, Operator.POWER)
                        && !(infix.right() instanceof Constant divisor && divisor.isNumber());
            } else if (each instanceof Cast cast) {
                String from = Types.of(cast.operand());
                String to = cast.typeName();
                return !cast.isConstant()
                        && !Types.isText(to)
                        && !(Types.isDateOrTimestamp(from) && Types.isDateOrTimestamp(to))
                        && !(Types.isExactNumber(from) && Ascii.equalsIgnoreCase(cast.type(), "numeric"));
            }
            return each instanceof Opaque
                    || (each instanceof Call call
                            && call.scalar()
                            && !NEVER_FAILING.contains(call.name())
                            && !call.isConstant()
                            && !(call.is("substr", "substring")
                                    && call.arguments().size() == 3
                                    && call.arguments().get(2).isConstant()));
        });
    }

    private static boolean hasOneRowAtMost(Query query) {
        return Constant.ONE.equals(query.page().limit())
                || (query instanceof Select select
                        && select.hasOnlyInnerAndLeftJoins()
                        && (select.isScalarAggregate()
                                || (select.isRowByRow()
                                        && UniqueKeys.given(select, List.of()).pins(select.relations()))));
    }
}
