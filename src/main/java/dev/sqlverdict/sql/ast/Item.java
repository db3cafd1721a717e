package dev.sqlverdict.sql.ast;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Case;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.FieldAccess;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Expr.WholeRow;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A result column. It keeps its name whatever becomes of its expression.
 *
 * @param starred whether it was written as part of a {@code *}
 */
public record Item(Expr expr, String name, boolean starred) implements Node {
    public static final String NAMELESS = "?column?";

    public static Item of(Expr expr) {
        return new Item(expr, nameOf(expr), false);
    }

    public static List<Item> of(Collection<? extends Expr> exprs) {
        return exprs.stream().map(Item::of).toList();
    }

    /** Gives the first items these names. */
    static List<Item> renamed(List<Item> items, List<String> names) {
        List<Item> renamed = Streams.zip(
                        items.stream(), names.stream(), (item, name) -> new Item(item.expr(), name, false))
                .toList();
        return Expr.concat(renamed, items.subList(renamed.size(), items.size()));
    }

    public boolean isNameless() {
        return name.equals(NAMELESS);
    }

    /** Returns the name that PostgreSQL gives a result column without AS. */
    public static String nameOf(Expr expr) {
        return ownName(expr).orElseGet(() -> {
            if (expr instanceof Cast cast) {
                return cast.typeName();
            }
            if (expr instanceof Constant constant
                    && constant.form() == Constant.Form.STRING
                    && !constant.type().equals(Types.UNTYPED)) {
                return constant.type();
            }
            return expr instanceof Case ? "case" : NAMELESS;
        });
    }

    private static Optional<String> ownName(Expr expr) {
        if (expr instanceof Ref ref) {
            return Optional.of(ref.name());
        } else if (expr instanceof Call call) {
            return Optional.of(call.is("trim") ? "btrim" : call.simpleName());
        } else if (expr instanceof ColumnName column) {
            return Optional.of(column.name());
        } else if (expr instanceof WholeRow row) {
            return row.relation().map(Relation::name);
        } else if (expr instanceof FieldAccess access) {
            return Optional.of(access.field());
        } else if (expr instanceof Infix infix && infix.is(Operator.COLLATE, Operator.SUBSCRIPT)) {
            return ownName(infix.left());
        } else if (expr instanceof Infix infix && infix.operator().symbol().startsWith("AT")) {
            return Optional.of("timezone");
        } else if (expr instanceof Expr.Row row) {
            return row.values().size() == 1 ? ownName(row.values().get(0)) : Optional.of("row");
        } else if (expr instanceof Expr.Bracketed array && array.open().startsWith("ARRAY")) {
            return Optional.of("array");
        } else if (expr instanceof Cast cast) {
            return ownName(cast.operand());
        } else if (expr instanceof Case choice) {
            return ownName(choice.otherwise());
        } else if (expr instanceof Subquery subquery) {
            return Optional.of(
                    subquery.keyword().isEmpty()
                            ? subquery.query().names().stream().findFirst().orElse(NAMELESS)
                            : Ascii.toLowerCase(subquery.keyword()));
        }
        return Optional.empty();
    }

    @Override
    public Node map(Mapper mapper) {
        return new Item(mapper.on(expr), name, starred);
    }
}
