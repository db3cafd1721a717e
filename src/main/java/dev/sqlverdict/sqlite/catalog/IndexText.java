package dev.sqlverdict.sqlite.catalog;

import com.google.common.primitives.Ints;
import dev.sqlverdict.catalog.CreateIndex;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Edits;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.List;

/** Reads CREATE INDEX as SQLite takes it, where an expression needs no parentheses of its own. */
public final class IndexText {
    private IndexText() {}

    /** Whether two statements make the same index, whatever their layout, quoting and case. */
    public static boolean sameDefinition(String one, String other) {
        return words(one).equals(words(other));
    }

    private static List<String> words(String text) {
        CreateIndex index = parse(text);
        return Lexer.code((index.unique() ? "UNIQUE " : "")
                        + index.on(ObjectNames.of(index.table().name())).body())
                .stream()
                .map(token -> token.isName() ? Dialect.SQLITE.stored(token.name()) : token.text())
                .toList();
    }

    /** Throws a {@code Failure} for a syntax error. */
    public static CreateIndex parse(String text) {
        String sql = Dialect.SQLITE.standard(text);
        Phrase statement = Phrase.of(sql);
        Edits edits = new Edits(sql);
        for (Phrase key : statement.inner(statement.find("(")).split(",")) {
            Phrase expression =
                    key.slice(0, Ints.min(key.find("collate"), key.find("asc"), key.find("desc"), key.find("nulls")));
            Token first = expression.token(0);
            boolean quotedColumn = expression.size() == 1 && first.kind() == Token.Kind.STRING;
            if (!expression.isEmpty()) {
                edits.replace(
                        first.start(),
                        first.start() + expression.text().length(),
                        quotedColumn ? ObjectNames.of(first.value()).sql() : "(" + expression.text() + ")");
            }
        }
        return CreateIndex.parse(edits.result());
    }
}
