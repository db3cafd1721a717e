package dev.sqlverdict.sql.ast;

import java.util.List;
import java.util.Optional;

/**
 * An operator in its one canonical spelling: {@code !=} is {@code <>}, {@code ==} is {@code =}, and {@code ~~} is LIKE. PostgreSQL
 * lets users define operators, so there are more than the constants here.
 */
public record Operator(String symbol, Kind kind, Quantifier quantifier) {
    public enum Kind {
        LOGICAL,
        COMPARISON,
        /** IS and its variants, which never give NULL. */
        IDENTITY,
        MEMBERSHIP,
        RANGE,
        PATTERN,
        ARITHMETIC,
        /** A word that marks a function's argument, as in {@code substring(a FROM 2 FOR 3)}. */
        ARGUMENT,
        OTHER
    }

    /** Whether the right operand is one value, or an array or subquery of which any or all values must pass. */
    public enum Quantifier {
        NONE,
        ANY,
        ALL
    }

    public static final Operator AND = of("AND");
    public static final Operator OR = of("OR");
    public static final Operator NOT = of("NOT");
    public static final Operator EQUAL = of("=");
    public static final Operator NOT_EQUAL = of("<>");
    public static final Operator LESS = of("<");
    public static final Operator AT_MOST = of("<=");
    public static final Operator GREATER = of(">");
    public static final Operator AT_LEAST = of(">=");
    public static final Operator EQUAL_ANY = EQUAL.over(Quantifier.ANY);
    public static final Operator IS = of("IS");
    public static final Operator IS_NOT = of("IS NOT");
    public static final Operator IS_DISTINCT_FROM = of("IS DISTINCT FROM");
    public static final Operator IN = of("IN");
    public static final Operator NOT_IN = of("NOT IN");
    public static final Operator BETWEEN = of("BETWEEN");
    public static final Operator LIKE = of("LIKE");
    public static final Operator NOT_LIKE = of("NOT LIKE");
    public static final Operator ILIKE = of("ILIKE");
    public static final Operator GLOB = of("GLOB");
    public static final Operator MATCH = of("MATCH");
    public static final Operator REGEX = of("~");
    public static final Operator ESCAPE = of("ESCAPE");
    public static final Operator PLUS = of("+");
    public static final Operator MINUS = of("-");
    public static final Operator TIMES = of("*");
    public static final Operator DIVIDE = of("/");
    public static final Operator MODULO = of("%");
    public static final Operator POWER = of("^");
    public static final Operator COLLATE = of("COLLATE");
    public static final Operator AT_TIME_ZONE = of("AT TIME ZONE");
    public static final Operator SUBSCRIPT = of("");
    public static final Operator FROM = argument("FROM");

    public static Operator of(String symbol) {
        Kind kind =
                switch (symbol.startsWith("NOT ") ? symbol.substring("NOT ".length()) : symbol) {
                    case "AND", "OR", "NOT" -> Kind.LOGICAL;
                    case "=", "<>", "<", "<=", ">", ">=" -> Kind.COMPARISON;
                    case "IS", "IS NOT", "IS DISTINCT FROM", "IS NOT DISTINCT FROM" -> Kind.IDENTITY;
                    case "IN" -> Kind.MEMBERSHIP;
                    case "BETWEEN", "BETWEEN SYMMETRIC" -> Kind.RANGE;
                    case "LIKE", "ILIKE", "SIMILAR TO", "GLOB", "REGEXP", "MATCH", "~", "~*", "!~", "!~*", "^@" ->
                        Kind.PATTERN;
                    case "+", "-", "*", "/", "%", "^" -> Kind.ARITHMETIC;
                    default -> Kind.OTHER;
                };
        return new Operator(symbol, kind, Quantifier.NONE);
    }

    public static Operator argument(String word) {
        return new Operator(word, Kind.ARGUMENT, Quantifier.NONE);
    }

    public Operator over(Quantifier other) {
        return new Operator(symbol, kind, other);
    }

    public boolean is(Operator... operators) {
        return List.of(operators).contains(this);
    }

    /** Whether it is one of the six comparisons, between two single values. */
    public boolean isComparison() {
        return kind == Kind.COMPARISON && quantifier == Quantifier.NONE;
    }

    /** Whether it tests that its operands differ or do not match. */
    public boolean isNegative() {
        return symbol.startsWith("NOT ")
                || symbol.startsWith("!~")
                || over(Quantifier.NONE).is(NOT_EQUAL, IS_NOT, IS_DISTINCT_FROM);
    }

    /** Turns {@code <} and {@code >} into {@code <=} and {@code >=}. Any other operator stays as it is. */
    public Operator orEqual() {
        return is(LESS, GREATER) ? of(symbol + "=") : this;
    }

    /** Returns the operator that means the same with its operands swapped, if there is one. */
    public Optional<Operator> mirrored() {
        String mirror =
                switch (toString()) {
                    case "=", "<>", "IS DISTINCT FROM", "IS NOT DISTINCT FROM", "&&", "@@" -> symbol;
                    case "<", "<=" -> symbol.replace('<', '>');
                    case ">", ">=" -> symbol.replace('>', '<');
                    case "@>" -> "<@";
                    case "<@" -> "@>";
                    default -> null;
                };
        return Optional.ofNullable(mirror).map(Operator::of);
    }

    /** Turns {@code OPERATOR(pg_catalog.=)} into {@code =}. An operator without that syntax stays as it is. */
    public Operator withoutSchema() {
        int start = Math.max(symbol.indexOf('('), symbol.lastIndexOf('.')) + 1;
        return symbol.startsWith("OPERATOR")
                ? of(symbol.substring(start, symbol.length() - 1).strip()).over(quantifier)
                : this;
    }

    @Override
    public String toString() {
        return quantifier == Quantifier.NONE ? symbol : symbol + " " + quantifier;
    }
}
