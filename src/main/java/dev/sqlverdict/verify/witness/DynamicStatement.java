package dev.sqlverdict.verify.witness;

import com.google.common.base.Splitter;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import dev.sqlverdict.sql.routine.CodePart;
import dev.sqlverdict.sql.routine.RoutineBody;
import java.util.List;
import java.util.Optional;

/** Turns a routine's EXECUTE into the static statement that it runs, so that rows can be aimed at that statement. */
final class DynamicStatement {
    private DynamicStatement() {}

    static boolean isExecute(CodePart part) {
        return !part.isInString()
                && Dialect.POSTGRESQL.tokens(part.tree().sql()).stream()
                        .findFirst()
                        .filter(token -> token.is("execute"))
                        .isPresent();
    }

    /**
     * Returns the statement with an expression in the place of each value that is pasted in or passed by USING. It is
     * empty if more than values can vary, such as a table's name or a whole condition.
     */
    static Optional<String> asStatic(CodePart execute, RoutineBody body) {
        Phrase code = Phrase.of(execute.tree().sql());
        Phrase text = code.slice(1, Math.min(code.find("into"), code.find("using")));
        List<CodePart> assignments = body.parts().stream()
                .filter(part -> text.size() == 1
                        && part.variables().contains(text.token(0).name()))
                .toList();
        // An assigned expression is stored as a SELECT.
        Phrase pieces = assignments.size() == 1
                ? Phrase.of(assignments.get(0).tree().sql()).from(1)
                : text;
        StringBuilder sql = new StringBuilder();
        for (Phrase piece : pieces.split("||")) {
            if (!append(piece, sql)) {
                return Optional.empty();
            }
        }
        Phrase using = code.from(code.find("using") + 1);
        List<Phrase> values = using.slice(0, using.find("into")).split(",");
        TextEdits edits = new TextEdits(sql.toString());
        for (Token token : Dialect.POSTGRESQL.tokens(sql.toString())) {
            for (int index = 0; index < values.size(); index++) {
                if (token.text().equals("$" + (index + 1))) {
                    edits.replace(token, "(" + values.get(index).text() + ")");
                }
            }
        }
        return Optional.of(edits.result());
    }

    /** Appends one operand of the concatenation, and returns whether it is a string or stands for a value. */
    private static boolean append(Phrase piece, StringBuilder sql) {
        if (isString(piece)) {
            sql.append(piece.token(0).content());
            return true;
        }
        List<Phrase> arguments = piece.from(1).unwrapped().split(",");
        if (piece.size() == 2 && piece.has(0, "format") && !arguments.isEmpty() && isString(arguments.get(0))) {
            List<String> texts =
                    Splitter.on("%L").splitToList(arguments.get(0).token(0).content());
            if (texts.size() != arguments.size()) {
                return false;
            }
            sql.append(texts.get(0));
            for (int index = 1; index < texts.size(); index++) {
                sql.append("(" + arguments.get(index).text() + ")" + texts.get(index));
            }
            return texts.stream().noneMatch(text -> text.replace("%%", "").contains("%"));
        }
        boolean quoted = piece.token(0).isAny("quote_literal", "quote_nullable");
        boolean compared = Dialect.POSTGRESQL.tokens(sql.toString().strip()).stream()
                .reduce((earlier, later) -> later)
                .filter(last -> last.isAny("=", "<>", "!=", "<", "<=", ">", ">=", "limit", "offset"))
                .isPresent();
        sql.append(" (" + piece.from(quoted ? 1 : 0).text() + ") ");
        return quoted || compared;
    }

    private static boolean isString(Phrase phrase) {
        return phrase.size() == 1 && phrase.token(0).kind() == Token.Kind.STRING;
    }
}
