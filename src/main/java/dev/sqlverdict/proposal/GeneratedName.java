package dev.sqlverdict.proposal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.List;

/** Names a new object after its table and columns, within the 63 bytes that a name may take. */
public final class GeneratedName {
    private static final int MAX_BYTES = 63;

    private GeneratedName() {}

    /** Returns the columns and functions in the expressions, each once. Syntax that cannot be parsed adds none. */
    static List<String> words(List<String> expressions) {
        return expressions.stream()
                .flatMap(sql -> SqlParser.sortKeyOrOpaque(sql, Dialect.POSTGRESQL).root().all(Expr.class).stream())
                .filter(part -> part instanceof Expr.ColumnName || part instanceof Expr.Call)
                .map(Item::nameOf)
                .distinct()
                .toList();
    }

    /** Joins the table and the words. A digest of the definition keeps similar objects from sharing a name. */
    public static String of(Name table, List<String> words, String definition, String suffix) {
        String digest = Hashing.sha256()
                .hashString(table.sql() + " " + definition, UTF_8)
                .toString();
        String ending = "_" + digest.substring(0, 6) + "_" + suffix;
        StringBuilder name = new StringBuilder();
        for (int character :
                (table.name() + "_" + String.join("_", words)).codePoints().toArray()) {
            String next =
                    Character.isLetterOrDigit(character) ? Character.toString(Character.toLowerCase(character)) : "_";
            if (Utf8.encodedLength(name + next + ending) > MAX_BYTES) {
                break;
            }
            name.append(next);
        }
        return name + ending;
    }
}
