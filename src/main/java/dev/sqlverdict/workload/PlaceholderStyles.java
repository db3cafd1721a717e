package dev.sqlverdict.workload;

import dev.sqlverdict.sql.Edits;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Token;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns drivers' placeholders into {@code $1} and {@code :name}: {@code ?}, {@code ?1}, {@code %s} and {@code %(name)s}. */
final class PlaceholderStyles {
    private static final Pattern PYTHON = Pattern.compile("%(?:\\((\\w+)\\))?s(?![\\w.$(])");
    private static final Pattern NUMBERED = Pattern.compile("\\?(\\d+)");

    private PlaceholderStyles() {}

    static String standard(String sql) {
        Edits edits = new Edits(sql);
        List<Token> tokens = Lexer.code(sql);
        int positional = 0;
        boolean python = false;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            if (token.kind() != Token.Kind.OPERATOR && token.kind() != Token.Kind.PLACEHOLDER) {
                continue;
            }
            int last = token.end() - 1;
            Matcher format = PYTHON.matcher(sql).region(last, sql.length());
            Matcher numbered = NUMBERED.matcher(sql).region(last, sql.length());
            if (format.lookingAt() && !(index > 0 && isRemainder(tokens.get(index - 1), token))) {
                python = true;
                edits.replaceApart(
                        last, format.end(), format.group(1) == null ? "$" + ++positional : ":" + format.group(1));
            } else if (token.kind() == Token.Kind.PLACEHOLDER && numbered.lookingAt()) {
                edits.replaceApart(last, numbered.end(), "$" + numbered.group(1));
            } else if (token.text().startsWith("??")) {
                edits.replace(token, token.text().substring(1));
            }
        }
        String result = Placeholders.numbered(edits.result());
        return python ? Lexer.replace(result, token -> token.text().replace("%%", "%")) : result;
    }

    /** In {@code n%s}, s is a column. */
    private static boolean isRemainder(Token before, Token operator) {
        return operator.is("%") && before.end() == operator.start() && !before.isAny("(", "[", ",");
    }
}
