package dev.sqlverdict.postgres.log;

import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code $1 = '7', $2 = NULL}, as the server logs bound values. */
final class BoundValues {
    private BoundValues() {}

    /** Returns the values by placeholder, except those that log_parameter_max_length truncated. */
    static Map<String, String> of(String text) {
        Map<String, String> values = new HashMap<>();
        List<Token> tokens = Lexer.code(text);
        for (int index = 0; index + 2 < tokens.size(); index++) {
            Token value = tokens.get(index + 2);
            if (tokens.get(index).kind() == Token.Kind.PLACEHOLDER
                    && (value.is("null")
                            || (value.kind() == Token.Kind.STRING
                                    && !value.text().endsWith("...'")))) {
                values.put(tokens.get(index).text(), value.text());
            }
        }
        return values;
    }
}
