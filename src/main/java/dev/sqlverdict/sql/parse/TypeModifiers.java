package dev.sqlverdict.sql.parse;

import com.google.common.collect.Lists;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.lex.Phrase;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parses type modifiers, which a tree keeps as text: in casts, in the columns of a function, and in opaque nodes. */
public final class TypeModifiers {
    private TypeModifiers() {}

    /** Returns the modifiers of each use of these types, such as 8 and 2 for {@code numeric(8, 2)}. */
    public static Stream<List<String>> in(Node tree, String... types) {
        return tree.all(Node.class).stream()
                .flatMap(node -> Stream.of(
                        node instanceof Expr.Cast cast ? cast.type() : "",
                        node instanceof FromItem.TableFunction function ? function.columns() : "",
                        node instanceof Expr.Opaque opaque ? opaque.sql() : ""))
                .flatMap(text -> Phrase.of(text).levels().stream())
                .flatMap(level -> IntStream.range(0, level.size())
                        .filter(index -> level.token(index).isAny(types) && level.has(index + 1, "("))
                        .mapToObj(index -> level.inner(index + 1)))
                .filter(list -> !list.isEmpty())
                .map(list -> Lists.transform(list.split(","), Phrase::text));
    }
}
