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

/** The select list of a new subquery, which gives each distinct expression a unique column name. */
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

    /** Returns the name, with a number if it is taken, and adds the result to the taken names. */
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

    /** Returns a mapper that replaces each expression by its column in the entry, which must select these items. */
    public Mapper onto(FromItem entry) {
        Map<Expr, Expr> columns = new HashMap<>();
        items.stream()
                .filter(item -> !item.expr().isConstant())
                .forEach(item -> columns.put(item.expr(), entry.relation().column(item.name())));
        return Mapper.replacing(columns);
    }
}
