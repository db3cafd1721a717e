package dev.sqlverdict.analysis;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Expr.Prefix;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a tree mentions, wherever it stands. Unknown syntax adds all its words and literals.
 *
 * @param words the names of functions and types, keywords such as {@code year} or {@code cast}, and operators. An operator of several
 *     words, such as NOT LIKE, gives each word. Keywords are in lower case
 * @param literals the strings, without their quotes, and the numbers
 */
public record UsedTerms(Set<String> words, List<String> literals) {
    public static UsedTerms in(Node tree) {
        UsedTerms terms = new UsedTerms(new HashSet<>(), new ArrayList<>());
        tree.all(Expr.class).forEach(terms::add);
        return terms;
    }

    /** The value of a literal, which may be cast to a type. */
    public static Optional<String> literal(Expr expr) {
        if (expr instanceof Cast cast) {
            return literal(cast.operand());
        }
        return expr instanceof Constant ? in(expr).literals().stream().findFirst() : Optional.empty();
    }

    public boolean hasAny(String... wanted) {
        return Stream.of(wanted).anyMatch(words::contains);
    }

    private void add(Expr expr) {
        if (expr instanceof Expr.Call call) {
            words.add(call.simpleName());
        } else if (expr instanceof Infix infix) {
            add(infix.operator());
        } else if (expr instanceof Prefix prefix) {
            add(prefix.operator());
        } else if (expr instanceof Between between) {
            add(between.operator());
        } else if (expr instanceof Cast cast) {
            words.add("cast");
            words.addAll(SqlWords.of(cast.type()).bareNames());
        } else if (expr instanceof Constant constant) {
            add(SqlWords.of(constant.sql()));
        } else if (expr instanceof Opaque opaque) {
            words.addAll(opaque.names());
            add(SqlWords.of(opaque.sql()));
        }
    }

    private void add(Operator operator) {
        words.addAll(Splitter.on(' ').splitToList(Ascii.toLowerCase(operator.symbol())));
    }

    private void add(SqlWords text) {
        words.addAll(text.bareNames());
        text.operators().forEach(operator -> words.add(operator.name()));
        literals.addAll(text.literals());
    }
}
