package dev.sqlverdict.sql.ast;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Ref;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Expressions as the result columns of a new subquery, each once and under a name of its own. */
public record Projection(List<Item> items) {
    private static final int MAX_NAME = 28;

    public static Projection of(Collection<? extends Expr> exprs) {
        Set<String> taken = new HashSet<>();
        List<Item> items = exprs.stream()
                .distinct()
                .map(expr -> new Item(expr, unused(nameFor(expr), taken), false))
                .toList();
        return new Projection(items.isEmpty() ? List.of(new Item(Constant.ONE, "one", false)) : items);
    }

    /** The name, with a number if it is taken. The result is added to those taken. */
    public static String unused(String name, Set<String> taken) {
        String candidate = name;
        for (int number = 2; !taken.add(candidate); number++) {
            candidate = Ascii.truncate(name, MAX_NAME, "") + "_" + number;
        }
        return candidate;
    }

    private static String nameFor(Expr expr) {
        if (expr instanceof Call call) {
            String argument = call.arguments().stream()
                    .flatMap(each -> each.inputs().stream())
                    .map(Ref::name)
                    .findFirst()
                    .orElse("rows");
            return Ascii.truncate(call.name() + "_" + argument, MAX_NAME, "");
        }
        return expr instanceof Ref ref ? ref.name() : "value";
    }

    /** Replaces each expression by the column that holds it, in an entry that has these items. */
    public Mapper onto(FromItem entry) {
        Map<Expr, Expr> columns = new HashMap<>();
        items.stream()
                .filter(item -> !item.expr().isConstant())
                .forEach(item -> columns.put(item.expr(), entry.relation().column(item.name())));
        return Mapper.replacing(columns);
    }
}
