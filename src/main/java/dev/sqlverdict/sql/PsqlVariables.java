package dev.sqlverdict.sql;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The variables that a script sets with psql's {@code \set}. */
public final class PsqlVariables {
    private static final Pattern SET = Pattern.compile("\\\\(set|unset)\\s+(\\w+)\\s*(.*)");

    private final Map<String, String> values = new HashMap<>();

    /** Applies a psql command. A value that a shell or pgbench would compute leaves its variable unset. */
    public void apply(String command) {
        Matcher matcher = SET.matcher(command);
        if (!matcher.matches()) {
            return;
        }
        List<Token> value = Lexer.code(expand(matcher.group(3)));
        boolean computed = value.stream()
                .anyMatch(token -> token.is("(")
                        || token.kind() == Token.Kind.PLACEHOLDER
                        || (token.kind() != Token.Kind.STRING && token.text().contains("`")));
        if (matcher.group(1).equals("unset") || computed) {
            values.remove(matcher.group(2));
        } else {
            values.put(matcher.group(2), value.stream().map(Token::value).collect(joining()));
        }
    }

    /** Replaces {@code :name}, {@code :'name'} and {@code :"name"}. An unset {@code :'name'} becomes {@code :name}. */
    public String expand(String sql) {
        if (sql.indexOf(':') < 0) {
            return sql;
        }
        TextEdits edits = new TextEdits(sql);
        List<Token> tokens = Lexer.code(sql);
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            Token next = tokens.get(Math.min(index + 1, tokens.size() - 1));
            boolean joined = token.is(":") && token.end() == next.start();
            if (token.kind() == Token.Kind.PLACEHOLDER && token.text().startsWith(":")) {
                edits.replace(token, values.getOrDefault(token.text().substring(1), token.text()));
            } else if (joined && next.kind() == Token.Kind.WORD && values.containsKey(next.text())) {
                // psql knows nothing of slices, so a variable that is set is replaced in a[:n] too.
                edits.replace(token.start(), next.end(), values.get(next.text()));
            } else if (joined && next.kind() == Token.Kind.QUOTED_NAME && values.containsKey(next.name())) {
                edits.replace(token.start(), next.end(), Quoting.identifier(values.get(next.name())));
            } else if (joined && next.kind() == Token.Kind.STRING && values.containsKey(next.value())) {
                edits.replace(token.start(), next.end(), Quoting.literal(values.get(next.value())));
            } else if (joined
                    && next.kind() == Token.Kind.STRING
                    && next.value().matches("[\\p{L}_]\\w*")
                    && (index == 0 || !tokens.get(index - 1).isLiteral())) {
                edits.replace(next, next.value());
            }
        }
        return edits.result();
    }
}
