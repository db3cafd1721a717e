package dev.sqlverdict.verify.writes;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.generate.Slot;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.util.List;
import java.util.stream.Stream;

/** What an index reads and computes. This is the only class of the package that looks into SQL text. */
record IndexInputs(Table table, IndexDefinition index) {
    /** The SQL of its keys and included columns. */
    List<String> entries() {
        return Stream.concat(
                        index.keys().stream().map(IndexDefinition.Key::expression),
                        index.include().stream().map(Quoting::identifier))
                .toList();
    }

    /** Its entries and its predicate. */
    List<String> expressions() {
        return Stream.concat(entries().stream(), Stream.ofNullable(index.predicate()))
                .toList();
    }

    /** The expressions that might raise an error. A generated column counts, since it may be computed only for the index. */
    List<String> computed() {
        return expressions().stream()
                .filter(sql -> !onlyCompares(sql) || named(sql).stream().anyMatch(Column::generated))
                .toList();
    }

    /** The columns that an INSERT sets and on which the expressions may depend. */
    List<Column> columns(List<String> expressions) {
        List<Column> named = expressions.stream()
                .flatMap(sql -> named(sql).stream())
                .distinct()
                .toList();
        // The catalog does not say what a generated column is made from. An expression that names none reads the whole
        // row.
        boolean any = named.stream().anyMatch(Column::generated)
                || expressions.stream().anyMatch(sql -> named(sql).isEmpty());
        return any
                ? table.columns().stream().filter(column -> !column.generated()).toList()
                : named;
    }

    /** Those of the table's partial indexes, which limit only the rows that they hold. */
    List<String> existingPredicates() {
        return table.indexes().stream()
                .flatMap(existing -> Stream.ofNullable(existing.definition().predicate()))
                .toList();
    }

    /** The text constants of the index: keys and paths of documents, and separators. */
    List<String> strings() {
        return expressions().stream()
                .flatMap(sql -> Lexer.code(sql).stream())
                .filter(token -> token.kind() == Token.Kind.STRING)
                .map(Token::value)
                .distinct()
                .toList();
    }

    List<Column> named(String sql) {
        return Constraints.predicate(sql, new Slot(table)).cells().stream()
                .flatMap(cell -> table.column(cell.column()).stream())
                .toList();
    }

    /** Whether it is a column, or only compares columns and constants, which cannot fail. In doubt it does more. */
    private static boolean onlyCompares(String sql) {
        List<Token> tokens = Lexer.code(sql);
        for (int place = 0; place < tokens.size(); place++) {
            Token token = tokens.get(place);
            Token before = tokens.get(Math.max(0, place - 1));
            Token after = tokens.get(Math.min(tokens.size() - 1, place + 1));
            boolean harmless;
            if (token.is("(")) {
                harmless = !before.isName() || before.isAny("and", "or", "not", "in", "any", "all");
            } else if (token.is("::")) {
                harmless = before.isLiteral() || after.is("text");
            } else if (token.is("[")) {
                harmless = before.isAny("array", "text");
            } else {
                harmless = token.isLiteral()
                        || token.isAny(")", "]", ",", "=", "<>", "!=", "<", "<=", ">", ">=")
                        || (token.isName()
                                && !token.isAny("like", "ilike", "similar", "glob", "regexp", "match", "zone", "case"));
            }
            if (!harmless) {
                return false;
            }
        }
        return true;
    }
}
