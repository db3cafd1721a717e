package dev.sqlverdict.postgres.parameter;

import dev.sqlverdict.analysis.PlaceholderUse;
import dev.sqlverdict.catalog.DataType.Family;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.parse.SqlPrinter;
import dev.sqlverdict.workload.parameter.StandIns;
import dev.sqlverdict.workload.parameter.StatementPlaceholders;
import dev.sqlverdict.workload.parameter.TableExpression;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Chooses the keys in {@code document -> $1} and {@code document ->> $1} from those that the documents have. */
final class JsonKeys {
    private static final String SCALARS = "'string', 'number', 'boolean'";
    private static final Set<String> ARROWS = Set.of("->", "->>", "#>", "#>>");

    private final StatementPlaceholders statement;
    private final StandIns standIns;
    private final RowSampler sampler;
    private final Set<String> chosen = new HashSet<>();

    JsonKeys(StatementPlaceholders statement, StandIns standIns, RowSampler sampler) {
        this.statement = statement;
        this.standIns = standIns;
        this.sampler = sampler;
    }

    /** Sets the stand-in value of each key, starting with the innermost. */
    void choose() {
        choose(statement.traced(), SCALARS);
    }

    /** The kinds are the JSON types that the node's parent accepts, as an SQL list. */
    private void choose(Node node, String kinds) {
        node.children().forEach(child -> choose(child, kindsTakenBy(node)));
        if (node instanceof Infix arrow && ARROWS.contains(arrow.operator().symbol())) {
            PlaceholderUse.placeholdersIn(arrow.right()).stream()
                    .findFirst()
                    .filter(key -> standIns.family(key) != Family.INTEGER && chosen.add(key))
                    .ifPresent(key -> statement
                            .overTables(standIns.filled(arrow.left()))
                            .ifPresent(document -> choose(key, document, kinds)));
        }
    }

    private void choose(String placeholder, TableExpression document, String kinds) {
        String query = Resource.text(JsonKeys.class, "key.sql")
                .formatted(
                        standIns.family(placeholder) == Family.ARRAY ? "ARRAY[entry.key]" : "entry.key",
                        SqlPrinter.print(document.expr(), Dialect.POSTGRESQL),
                        RowSampler.sample(document.tables().get(0), List.of()),
                        kinds);
        sampler.first(query).ifPresent(key -> standIns.set(placeholder, key));
    }

    private static String kindsTakenBy(Node parent) {
        String symbol = parent instanceof Infix infix ? infix.operator().symbol() : "";
        String type = parent instanceof Cast cast ? Types.of(cast) : "";
        if (ARROWS.contains(symbol) || symbol.equals("@>") || symbol.equals("?")) {
            return "'object', 'array'";
        } else if (Types.isExactNumber(type) || type.startsWith("float")) {
            return "'number'";
        }
        return type.equals("bool") ? "'boolean'" : SCALARS;
    }
}
