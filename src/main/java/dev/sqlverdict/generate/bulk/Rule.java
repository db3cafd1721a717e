package dev.sqlverdict.generate.bulk;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A condition, with the columns of its table that it reads. */
public record Rule(String sql, List<Column> columns) {
    static Rule of(String sql, Table table) {
        List<Token> tokens = Lexer.code(sql);
        return new Rule(
                sql,
                IntStream.range(0, tokens.size())
                        .filter(index -> tokens.get(index).isName()
                                && (index == 0 || !tokens.get(index - 1).is("::"))
                                && (index + 1 == tokens.size()
                                        || !tokens.get(index + 1).is("(")))
                        .mapToObj(index -> table.column(tokens.get(index).name()))
                        .flatMap(Optional::stream)
                        .distinct()
                        .toList());
    }

    /** What each row must pass: the CHECKs of the table and of its columns' domains, and the bounds of a partition. */
    static List<Rule> checks(Table table) {
        Stream<String> domains = table.columns().stream()
                .flatMap(column -> column.type().checks().stream()
                        .map(check -> Lexer.replace(
                                check, token -> token.is("value") ? Quoting.identifier(column.name()) : token.text())));
        return Streams.concat(table.checks().stream(), domains, Stream.ofNullable(table.partitionCondition()))
                .flatMap(Constraints::conjuncts)
                .map(check -> of("(" + check + ") IS NOT FALSE", table))
                .toList();
    }

    /** Raises an error for a text that is no value of the column's type. */
    static Rule valid(Column column) {
        return new Rule("CAST(" + Quoting.identifier(column.name()) + " AS text) IS NOT NULL", List.of(column));
    }

    static Rule all(List<Rule> rules) {
        return new Rule(
                rules.stream().map(rule -> "(" + rule.sql() + ")").collect(joining(" AND ")),
                rules.stream()
                        .flatMap(rule -> rule.columns().stream())
                        .distinct()
                        .toList());
    }

    public boolean readsGenerated() {
        return columns.stream().anyMatch(Column::generated);
    }

    boolean readsOnly(Column column) {
        return columns.equals(List.of(column));
    }

    Rule negated() {
        return new Rule("(" + sql + ") IS NOT TRUE", columns);
    }
}
