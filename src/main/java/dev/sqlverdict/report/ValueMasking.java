package dev.sqlverdict.report;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Masks the constants in SQL, for outputs that may hold no value from the data or a log.
 *
 * @param columns the source's column names, which tell a quoted name from SQLite's double-quoted strings
 */
public record ValueMasking(Dialect dialect, Set<String> columns) {
    private static final int MAX_LINE = 200;
    private static final Token NONE = new Token(Token.Kind.PUNCTUATION, "", 0);
    /** The words that the planner's settings take. */
    private static final Pattern SWITCH = Pattern.compile("on|off|true|false|default|auto|force_(custom|generic)_plan");

    public static ValueMasking of(Catalog catalog) {
        return new ValueMasking(
                catalog.dialect(),
                catalog.tables().values().stream()
                        .flatMap(table -> table.columns().stream())
                        .map(Column::name)
                        // SQLite names a view's column by its expression, with any constant in it.
                        .filter(name -> Lexer.code(name).stream().noneMatch(Token::isLiteral))
                        .collect(toImmutableSet()));
    }

    /** Replaces each constant with a question mark, and removes comments. */
    String sql(String sql) {
        TextEdits edits = new TextEdits(sql);
        List<Token> tokens = dialect.tokens(sql);
        tokens.stream()
                .filter(token -> token.kind() == Token.Kind.COMMENT)
                .forEach(comment -> edits.replace(comment, " "));
        List<Token> code = tokens.stream()
                .filter(token -> token.kind() != Token.Kind.COMMENT)
                .toList();
        Set<String> names = names(code);
        boolean setting = at(code, 0).isAny("set", "pragma");
        boolean inSettingsValue = false;
        for (int index = 0; index < code.size(); index++) {
            Token token = code.get(index);
            boolean constant =
                    switch (token.kind()) {
                        case STRING, NUMBER, UNCLOSED, META_COMMAND -> true;
                        // A setting takes a bare word as text.
                        case WORD, QUOTED_NAME ->
                            inSettingsValue
                                    ? !SWITCH.matcher(token.name()).matches()
                                    : isQuotedText(code, index, names);
                        default -> false;
                    };
            if (constant) {
                edits.replace(token, "?");
            }
            inSettingsValue |= setting && token.isAny("=", "to", "(");
        }
        return edits.result();
    }

    String line(String sql) {
        return Ascii.truncate(CharMatcher.whitespace().trimAndCollapseFrom(sql(sql), ' '), MAX_LINE, "...");
    }

    /** Returns the names of the columns, and of the aliases that the statement defines. */
    private Set<String> names(List<Token> code) {
        Set<String> names = new HashSet<>(columns);
        for (int index = 1; index < code.size(); index++) {
            if (code.get(index - 1).is("as")) {
                names.add(dialect.storedName(code.get(index).name()));
            }
        }
        return names;
    }

    /** SQLite reads a word in double quotes as text, where an expression may stand and no column has that name. */
    private boolean isQuotedText(List<Token> code, int index, Set<String> names) {
        Token token = code.get(index);
        Token before = at(code, index - 1);
        boolean onlyNameFits = before.isAny(".", "join", "into", "update", "table", "index", "view", "exists", "with")
                || (before.is("from") && !at(code, index - 2).is("distinct"))
                || at(code, index + 1).isAny(".", "(");
        return dialect == Dialect.SQLITE
                && token.text().startsWith("\"")
                && !onlyNameFits
                && !names.contains(dialect.storedName(token.name()));
    }

    private static Token at(List<Token> code, int index) {
        return index >= 0 && index < code.size() ? code.get(index) : NONE;
    }
}
