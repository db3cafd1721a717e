package dev.sqlverdict.sql.ast;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression. Keywords are in upper case and function names in lower case, so that equal meanings are equal values. */
public sealed interface Expr extends Node {

    /** What must all hold for this to hold. */
    default List<Expr> conjuncts() {
        return this instanceof Junction junction && junction.operator().equals(Operator.AND)
                ? junction.operands()
                : List.of(this);
    }

    default List<Expr> disjuncts() {
        return this instanceof Junction junction && junction.operator().equals(Operator.OR)
                ? junction.operands()
                : List.of(this);
    }

    /** Whether it has one value for the whole statement, and needs no table for it. */
    default boolean isConstant() {
        return inputs().isEmpty()
                && all(Expr.class).stream()
                        .noneMatch(part -> part instanceof Subquery
                                || part instanceof ColumnName
                                || part instanceof Opaque
                                || part instanceof SubPlan
                                || (part instanceof Call call && !call.scalar()));
    }

    default Expr isNull() {
        return new Infix(this, Operator.IS, Constant.NULL);
    }

    default Expr isNotNull() {
        return new Infix(this, Operator.IS_NOT, Constant.NULL);
    }

    default Expr eq(Expr other) {
        return new Infix(this, Operator.EQUAL, other);
    }

    default Expr not() {
        return this instanceof Prefix prefix && prefix.operator().equals(Operator.NOT)
                ? prefix.operand()
                : new Prefix(Operator.NOT, this);
    }

    /** True exactly where a WHERE with this condition would drop the row. */
    default Expr isNotTrue() {
        return this instanceof Subquery subquery && subquery.isExists()
                ? not()
                : new Infix(this, Operator.IS_NOT, Constant.TRUE);
    }

    static Expr in(List<Expr> values, Query query) {
        return new Infix(values.size() == 1 ? values.get(0) : new Row(values), Operator.IN, Subquery.of(query));
    }

    static Expr and(List<? extends Expr> operands) {
        return junction(
                Operator.AND,
                operands.stream().flatMap(each -> each.conjuncts().stream()).toList());
    }

    static Expr or(List<? extends Expr> operands) {
        return junction(
                Operator.OR,
                operands.stream().flatMap(each -> each.disjuncts().stream()).toList());
    }

    private static Expr junction(Operator operator, List<Expr> operands) {
        return operands.size() == 1 ? operands.get(0) : new Junction(operator, operands);
    }

    /**
     * A column. Its field is nullable also where an outer join makes it so.
     *
     * @param qualified whether to print its relation's name even where that is not needed
     */
    record Ref(Relation relation, Field field, boolean qualified) implements Expr {
        public String name() {
            return field.name();
        }

        public Ref orNull() {
            return new Ref(relation, field.orNull(), qualified);
        }

        @Override
        public Set<Ref> inputs() {
            return Set.of(this);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Ref ref && relation.equals(ref.relation) && name().equals(ref.name());
        }

        @Override
        public int hashCode() {
            return Objects.hash(relation, name());
        }
    }

    /** A literal, a placeholder or a keyword such as {@code CURRENT_DATE}. */
    record Constant(String sql, String type) implements Expr {
        public static final Constant NULL = new Constant("NULL", Types.UNTYPED);
        public static final Constant TRUE = new Constant("TRUE", "bool");
        public static final Constant ZERO = new Constant("0", "int4");
        public static final Constant ONE = new Constant("1", "int4");
        public static final Constant STAR = new Constant("*", Types.UNKNOWN);
        public static final Constant DEFAULT = new Constant("DEFAULT", Types.UNKNOWN);

        public static Constant text(String value) {
            return new Constant(Quoting.literal(value), Types.UNTYPED);
        }

        public boolean isPlaceholder() {
            return !sql.isEmpty()
                    && "$:@?".indexOf(sql.charAt(0)) >= 0
                    && !Placeholders.of(sql).isEmpty();
        }

        /** Whether it spells out a string or a number, with or without a type. */
        public boolean isLiteral() {
            return !isPlaceholder() && Lexer.code(sql).stream().anyMatch(Token::isLiteral);
        }

        public boolean isNumber() {
            return Lexer.code(sql).get(0).kind() == Token.Kind.NUMBER;
        }

        /** A string's content, or a keyword. */
        public String value() {
            return Lists.reverse(Lexer.code(sql)).get(0).value();
        }
    }

    /** A result column that ORDER BY, GROUP BY or DISTINCT ON gives by number, counted from 0. Once bound, only set operations have these. */
    record Position(int index) implements Expr {}

    /** Any operator between two operands, {@code IS}, {@code NOT IN} and {@code > ALL} among them. */
    record Infix(Expr left, Operator operator, Expr right) implements Expr {
        public boolean is(Operator... operators) {
            return operator.is(operators);
        }

        public boolean isComparison() {
            return operator.isComparison();
        }

        /** Whether a subquery on its right stands for all its rows, and not for one value. */
        public boolean takesSet() {
            return operator.kind() == Operator.Kind.MEMBERSHIP || operator.quantifier() != Operator.Quantifier.NONE;
        }

        private Infix mirrored() {
            return new Infix(/* left= */ right, operator.mirrored().orElseThrow(), /* right= */ left);
        }

        /** The condition read from left to right and from right to left, if it is a comparison of single values. */
        public static Stream<Infix> comparisons(Expr condition) {
            return condition instanceof Infix infix
                            && infix.isComparison()
                            && !(infix.left instanceof Row)
                            && !(infix.right instanceof Row)
                    ? Stream.of(infix, infix.mirrored())
                    : Stream.empty();
        }

        /** Both readings of an equality under which equal values also fall into one group on either side. */
        public static Stream<Infix> equalities(Expr condition) {
            return comparisons(condition)
                    .filter(each -> each.is(Operator.EQUAL) && Types.compareAlike(each.left, each.right));
        }

        @Override
        public Node map(Mapper mapper) {
            return new Infix(mapper.on(left), operator, mapper.on(right));
        }
    }

    record Prefix(Operator operator, Expr operand) implements Expr {
        @Override
        public Node map(Mapper mapper) {
            return new Prefix(operator, mapper.on(operand));
        }
    }

    /** Two or more operands under AND or OR. */
    record Junction(Operator operator, List<Expr> operands) implements Expr {
        @Override
        public Node map(Mapper mapper) {
            return operator.equals(Operator.AND) ? and(mapper.on(operands)) : or(mapper.on(operands));
        }
    }

    record Between(Expr subject, Operator operator, Expr low, Expr high) implements Expr {
        @Override
        public Node map(Mapper mapper) {
            return new Between(mapper.on(subject), operator, mapper.on(low), mapper.on(high));
        }
    }

    /** The type is as written; {@code postfix} chooses {@code ::} over {@code CAST}. */
    record Cast(Expr operand, String type, boolean postfix) implements Expr {
        /** Whether the type has a length or precision, so that the cast may cut or round its value. */
        public boolean hasTypeModifier() {
            return type.contains("(");
        }

        @Override
        public Node map(Mapper mapper) {
            return new Cast(mapper.on(operand), type, postfix);
        }
    }

    /** A list in parentheses. */
    record Row(List<Expr> values) implements Expr {
        @Override
        public Node map(Mapper mapper) {
            return new Row(mapper.on(values));
        }
    }

    /** Without ELSE, {@code otherwise} is NULL. */
    record Case(@Nullable Expr subject, List<Expr> tests, List<Expr> results, Expr otherwise) implements Expr {
        @Override
        public Node map(Mapper mapper) {
            return new Case(mapper.onNullable(subject), mapper.on(tests), mapper.on(results), mapper.on(otherwise));
        }
    }

    /** Syntax that no rule looks into, such as {@code ARRAY[...]}: a list of operands between two texts. */
    record Bracketed(String open, List<Expr> operands, String close) implements Expr {
        @Override
        public Node map(Mapper mapper) {
            return new Bracketed(open, mapper.on(operands), close);
        }
    }

    /**
     * A call of a function, an aggregate or a window function. The filter is a list of conjuncts.
     *
     * @param scalar whether it is known to give one value for one row, and the same each time within a statement; false until bound
     */
    record Call(
            String name,
            boolean scalar,
            boolean distinct,
            List<Expr> arguments,
            List<SortKey> order,
            List<Expr> filter,
            @Nullable Window window,
            boolean withinGroup)
            implements Expr {
        public Call(
                String name,
                boolean scalar,
                boolean distinct,
                List<Expr> arguments,
                List<SortKey> order,
                List<Expr> filter,
                @Nullable Window window) {
            this(name, scalar, distinct, arguments, order, filter, window, Functions.isOrderedSet(name));
        }

        /** The schema that the call names, as the catalog stores it. */
        public @Nullable String schema() {
            List<Token> parts = Lists.reverse(Lexer.code(name));
            return parts.size() > 2 ? parts.get(2).name() : null;
        }

        /** The function's name without schema or quotes. */
        public String simpleName() {
            return Lists.reverse(Lexer.code(name)).get(0).name();
        }

        /** Of a built-in that is an aggregate or scalar. */
        public static Call of(String name, Expr... arguments) {
            return new Call(name, !Functions.isAggregate(name), false, List.of(arguments), List.of(), List.of(), null);
        }

        public boolean is(String... names) {
            return List.of(names).contains(name);
        }

        public Call withArgument(Expr argument) {
            return new Call(name, scalar, false, List.of(argument), order, filter, window, withinGroup);
        }

        public Call filtered(List<Expr> more) {
            return new Call(name, scalar, distinct, arguments, order, concat(filter, more), window, withinGroup);
        }

        public Call over(Window other) {
            return new Call(name, scalar, distinct, arguments, order, filter, other, withinGroup);
        }

        @Override
        public Node map(Mapper mapper) {
            return new Call(
                    name,
                    scalar,
                    distinct,
                    mapper.on(arguments),
                    mapper.on(order),
                    mapper.on(filter),
                    mapper.onNullable(window),
                    withinGroup);
        }
    }

    /** A query in parentheses, after {@code EXISTS}, {@code ARRAY} or, with an empty keyword, as a value or after IN. */
    record Subquery(String keyword, Query query) implements Expr {
        public static Subquery of(Query query) {
            return new Subquery("", query);
        }

        /** Whether FROM and WHERE give any row. */
        public static Subquery exists(Select select) {
            return new Subquery("EXISTS", select.rows(List.of(Item.of(Constant.ONE))));
        }

        public boolean isExists() {
            return keyword.equals("EXISTS");
        }

        @Override
        public Node map(Mapper mapper) {
            return new Subquery(keyword, mapper.on(query));
        }
    }

    /**
     * A column, or with the name {@code *} all columns, as the parser reads it. The binder leaves one only where it finds no such column.
     *
     * @param qualifiers the names before it, of which the last is the relation's
     * @param sql as written, which does not count for equality
     */
    record ColumnName(List<String> qualifiers, String name, String sql) implements Expr {
        public @Nullable String relation() {
            return Iterables.getLast(qualifiers, null);
        }

        public boolean isStar() {
            return sql.endsWith("*");
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ColumnName column
                    && qualifiers.equals(column.qualifiers)
                    && name.equals(column.name);
        }

        @Override
        public int hashCode() {
            return Objects.hash(qualifiers, name);
        }
    }

    /**
     * A relation's whole row as one value, as in {@code json_agg(t)}. It can be printed only while the columns are all of one relation.
     *
     * @param starred whether it was written {@code t.*}
     */
    record WholeRow(List<Expr> columns, boolean starred) implements Expr {
        public Optional<Relation> relation() {
            return reads().stream()
                    .filter(relation -> relation.columns().equals(columns))
                    .findFirst();
        }

        @Override
        public Node map(Mapper mapper) {
            return new WholeRow(mapper.on(columns), starred);
        }
    }

    /** A field of a composite value, as in {@code (address).city}. The field is SQL text, and may be {@code *}. */
    record FieldAccess(Expr operand, String field) implements Expr {
        @Override
        public Node map(Mapper mapper) {
            return new FieldAccess(mapper.on(operand), field);
        }
    }

    /** In a condition that PostgreSQL's EXPLAIN prints, the result of another part of the plan, such as {@code SubPlan 1}. */
    record SubPlan(String name, boolean hashed) implements Expr {}

    /**
     * The USING of a join, or without columns NATURAL. It stands as the join's condition until the binder makes equalities of it.
     *
     * @param alias the name that AS gives to these columns, or empty
     */
    record Using(List<String> columns, String alias) implements Expr {}

    /**
     * Syntax that the parser does not know, or a whole statement of an unknown kind. It counts as volatile and able to fail.
     *
     * @param names every word and identifier in the text: all that it may refer to
     * @param mayRead once bound, the columns in scope that those names may mean
     */
    record Opaque(String sql, Set<String> names, List<Expr> mayRead) implements Expr {
        /** Stands for a part that can no longer be printed. No engine accepts it, so it cannot be taken for something else. */
        public static final String UNPRINTABLE = "\"\".\"\"";

        /** The text cannot follow a change to the columns that it reads, and so becomes unprintable. */
        @Override
        public Node map(Mapper mapper) {
            List<Expr> mapped = mapper.on(mayRead);
            return mapped.equals(mayRead) ? this : new Opaque(UNPRINTABLE, names, mapped);
        }
    }

    static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        return ImmutableList.<T>builder().addAll(first).addAll(second).build();
    }
}
