package dev.sqlverdict.sqlite.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.sqlverdict.analysis.Restriction;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.ParameterReader;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import dev.sqlverdict.sql.Write;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sqlite.catalog.Affinity;
import dev.sqlverdict.sqlite.connect.Database;
import dev.sqlverdict.sqlite.connect.RowSample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what each placeholder is compared with or assigned to. The values for one table come from one of its rows. */
public record SqliteParameterReader(Database database, Catalog catalog) implements ParameterReader {
    private static final double ROWS = 2000;
    private static final int PREFIX_LENGTH = 4;
    private static final String PAGE = "20";
    private static final Map<String, ParameterReader.Role> ROLES = Map.of(
            "=",
            ParameterReader.Role.EQUAL,
            "IS",
            ParameterReader.Role.EQUAL,
            "IN",
            ParameterReader.Role.EQUAL,
            ">=",
            ParameterReader.Role.AT_LEAST,
            ">",
            ParameterReader.Role.ABOVE,
            "<=",
            ParameterReader.Role.AT_MOST,
            "<",
            ParameterReader.Role.BELOW,
            "LIKE",
            ParameterReader.Role.SEARCH,
            "GLOB",
            ParameterReader.Role.SEARCH,
            "MATCH",
            ParameterReader.Role.SEARCH);

    @Override
    public ParameterReader.Parameters read(String sql) {
        List<ParameterReader.Group> groups = new ArrayList<>();
        Map<String, String> conventional = new HashMap<>();
        Map<String, DataType> types = new HashMap<>();
        List<String> offsets = new ArrayList<>();
        Map<String, String> standIns = new HashMap<>();
        Optional<Insertion> insertion = Insertion.of(sql, catalog);
        List<Block> blocks = new ArrayList<>(Block.all(sql, catalog));
        insertion.ifPresent(each -> blocks.addAll(Block.all(each.asUpdate(), catalog)));
        for (Block block : blocks) {
            for (FromItem entry : block.stored()) {
                Rows rows = new Rows(
                        entry,
                        block,
                        Write.of(Phrase.of(sql)).isPresent(),
                        insertion.filter(Insertion::needsNewKeys).isPresent());
                conventional.putAll(rows.takeValueless());
                rows.uses()
                        .forEach(use -> types.putIfAbsent(
                                use.placeholder(),
                                use.column() == null || use.role() == ParameterReader.Role.SEARCH
                                        ? rows.typeOf(use)
                                        : use.column().type()));
                if (!rows.uses().isEmpty()) {
                    groups.add(rows);
                }
            }
        }
        List<Token> tokens = Lexer.code(sql);
        for (int index = 1; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            if (token.kind() == Token.Kind.PLACEHOLDER && tokens.get(index - 1).isAny("limit", "offset")) {
                boolean skips = tokens.get(index - 1).is("offset");
                conventional.put(token.text(), skips ? "0" : PAGE);
                types.put(token.text(), Affinity.declared("INTEGER"));
                if (skips) {
                    offsets.add(token.text());
                }
            } else if (token.kind() == Token.Kind.PLACEHOLDER
                    && (!blocks.isEmpty() || tokens.get(index - 1).is("match"))
                    && !types.containsKey(token.text())) {
                standIns.put(token.text(), standInAfter(tokens.get(index - 1)));
                types.put(token.text(), Affinity.declared("INTEGER"));
            }
        }
        return new ParameterReader.Parameters(groups, conventional, standIns, types, Set.of(), offsets);
    }

    /** An assignment, whose value may read the row too. */
    private static List<Restriction> assignment(Expr assignment, Relation own) {
        return assignment instanceof Infix infix
                        && infix.is(Operator.EQUAL)
                        && infix.left().readsOnly(own)
                ? List.of(new Restriction(infix.left(), Operator.EQUAL, List.of(infix.right())))
                : List.of();
    }

    /** For a placeholder that meets no column. */
    private static String standInAfter(Token before) {
        return before.is("match") ? "ma*" : before.isAny("->", "->>") ? "$" : "1";
    }

    /** The uses of one table, and its rows that pass the conditions without a placeholder. */
    private final class Rows implements ParameterReader.Group {
        private final Table table;
        private final List<String> filters = new ArrayList<>(List.of("true"));

        /** For each use, how a value becomes its placeholder's. */
        private final Map<Use, UnaryOperator<String>> uses = new LinkedHashMap<>();

        private final WrittenValues written;

        Rows(FromItem entry, Block block, boolean writes, boolean needsNewKeys) {

            table = entry.table().orElseThrow();
            Conditions reader = new Conditions(entry, table, (any, sql) -> OptionalDouble.empty());
            block.select().filters(entry.relation()).stream()
                    .filter(each -> each.all(Expr.Subquery.class).isEmpty()
                            && each.all(Constant.class).stream().noneMatch(Constant::isPlaceholder))
                    .forEach(each -> filters.add("(" + reader.sql(each) + ")"));
            Set<Expr> assignments =
                    writes && block.outer() == null ? Set.copyOf(block.select().exprs()) : Set.of();
            for (Expr expr : Sets.newLinkedHashSet(
                    Iterables.concat(block.conditions(entry), block.select().here(Expr.class)))) {
                for (Restriction test : assignments.contains(expr)
                        ? assignment(expr, entry.relation())
                        : Restriction.of(expr, entry.relation())) {
                    ParameterReader.Role role = assignments.contains(expr)
                            ? ParameterReader.Role.ASSIGNED
                            : test.kind() == Condition.Kind.NOT_EQUAL
                                    ? ParameterReader.Role.EXCLUDE
                                    : ROLES.get(test.operator().symbol());
                    if (role != null
                            && test.operand().here(Expr.Call.class).stream().allMatch(Expr.Call::scalar)) {
                        test.values()
                                .forEach(value -> value.here(Constant.class).stream()
                                        .filter(Constant::isPlaceholder)
                                        .forEach(placeholder -> uses.put(
                                                new Use(
                                                        placeholder.sql(),
                                                        role,
                                                        reader.sql(test.operand()),
                                                        table,
                                                        test.operand() instanceof Ref ref
                                                                ? table.column(ref.name())
                                                                        .orElse(null)
                                                                : null),
                                                role != ParameterReader.Role.SEARCH
                                                        ? text -> text
                                                        : text -> Ascii.truncate(text, PREFIX_LENGTH, "")
                                                                + (!value.equals(placeholder)
                                                                        ? ""
                                                                        : test.operator()
                                                                                        .equals(Operator.LIKE)
                                                                                ? "%"
                                                                                : "*"))));
                    }
                }
            }
            written = WrittenValues.withNewKeys(
                    database,
                    table,
                    uses.keySet().stream()
                            .filter(use -> needsNewKeys && use.role() == ParameterReader.Role.ASSIGNED)
                            .flatMap(use -> Stream.ofNullable(use.column()))
                            .map(Column::name)
                            .collect(toImmutableSet()));
        }

        @Override
        public List<Use> uses() {
            return List.copyOf(uses.keySet());
        }

        @Override
        public List<Map<Use, ParameterReader.Cell>> rows() {
            return rows("true");
        }

        @Override
        public List<Map<Use, ParameterReader.Cell>> rowsWith(Use use, String value) {
            return rows(use.operand() + " = " + Quoting.literal(value));
        }

        /** Gives up the uses of written or blob columns that no row can fill, and returns constants for them. */
        Map<String, String> takeValueless() {
            Map<String, String> constants = new HashMap<>();
            for (Use use : uses()) {
                Optional.ofNullable(use.column())
                        .filter(column -> use.role() == ParameterReader.Role.ASSIGNED
                                || column.type().family() == DataType.Family.BYTES)
                        .flatMap(written::constant)
                        .ifPresent(constant -> {
                            constants.put(use.placeholder(), constant);
                            uses.remove(use);
                        });
            }
            return constants;
        }

        private String drawn(Use use) {
            return use.role() == ParameterReader.Role.ASSIGNED && use.column() != null
                    ? written.drawn(use.column())
                    : use.operand();
        }

        /** An expression has no type, so its value in one row stands for it, or else its form. */
        DataType typeOf(Use use) {
            List<String> classes = use.role() == ParameterReader.Role.SEARCH
                    ? List.of()
                    : database.texts("SELECT typeof(%s) FROM %s WHERE (%1$s) IS NOT NULL LIMIT 1"
                            .formatted(use.operand(), table.name().sql()));
            boolean arithmetic = Stream.of("+", "-", "*", "/", "%").anyMatch(Phrase.of(use.operand())::contains)
                    || Phrase.of(use.operand()).token(0).isAny("abs", "length", "round", "unixepoch", "julianday");
            return Affinity.declared(classes.stream()
                    .findFirst()
                    .orElse(arithmetic && use.role() != ParameterReader.Role.SEARCH ? "INTEGER" : "TEXT"));
        }

        private List<Map<Use, ParameterReader.Cell>> rows(String condition) {
            List<Use> all = uses();
            String from = " FROM " + table.name().sql() + " NOT INDEXED WHERE " + condition + " AND "
                    + String.join(" AND ", filters)
                    + all.stream()
                            .map(use -> " AND typeof(" + drawn(use) + ") NOT IN ('null', 'blob')")
                            .collect(joining());
            List<List<@Nullable Object>> sample = RowSample.of(
                    database,
                    "SELECT " + all.stream().map(this::drawn).collect(joining(", ")) + from,
                    ROWS / database.number("SELECT count(*)" + from));
            List<Map<Use, ParameterReader.Cell>> rows = sample.stream()
                    .<Map<Use, ParameterReader.Cell>>map(row -> new LinkedHashMap<>())
                    .toList();
            for (Use use : all) {
                List<Object> values = sample.stream()
                        .map(row -> requireNonNull(row.get(all.indexOf(use))))
                        .toList();
                List<Object> sorted =
                        values.stream().distinct().sorted(RowSample::compare).toList();
                Streams.forEachPair(
                        rows.stream(),
                        values.stream(),
                        (row, value) -> row.put(
                                use,
                                new ParameterReader.Cell(
                                        RowSample.text(value),
                                        Collections.binarySearch(sorted, value, RowSample::compare),
                                        List.of(requireNonNull(uses.get(use)).apply(RowSample.text(value))))));
            }
            return rows;
        }
    }
}
