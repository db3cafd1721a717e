package dev.sqlverdict.workload.parameter;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A place where a statement's text compares a name with one literal or placeholder. */
record Equality(String name, Token constant) {
    /** Reads {@code name = 5}, {@code 5 = name} and {@code name IN (5)}, with or without casts of the constant. */
    static List<Equality> all(String sql) {
        List<Equality> all = new ArrayList<>();
        for (Phrase level : Phrase.of(sql).levels()) {
            for (int index = 1; index < level.size(); index++) {
                Token before = level.token(index - 1);
                Phrase after = level.from(index + 1);
                if (level.token(index).is("in") && after.inner(0).size() == 1) {
                    of(before, after.inner(0).token(0)).ifPresent(all::add);
                } else if (level.token(index).is("=")) {
                    Token beforeCast = level.has(index - 2, "::") ? level.token(index - 3) : before;
                    of(before, leadingConstant(after))
                            .or(() -> of(lastPartOfName(after), beforeCast))
                            .ifPresent(all::add);
                }
            }
        }
        return all;
    }

    /** The constant's value in the call, without quotes. */
    String value(Call call) {
        return Lexer.code(call.values().getOrDefault(constant.text(), constant.text())).stream()
                .filter(Token::isLiteral)
                .map(Token::value)
                .findFirst()
                .orElse(constant.text());
    }

    private static Optional<Equality> of(Token name, Token constant) {
        return name.isName() && (constant.isLiteral() || constant.kind() == Token.Kind.PLACEHOLDER)
                ? Optional.of(new Equality(name.name(), constant))
                : Optional.empty();
    }

    private static Token leadingConstant(Phrase phrase) {
        if (phrase.has(0, "cast", "(") || phrase.has(0, "(")) {
            return phrase.inner(phrase.has(0, "(") ? 0 : 1).token(0);
        }
        boolean afterTypeName = phrase.token(0).isName() && phrase.token(1).kind() == Token.Kind.STRING;
        return phrase.token(afterTypeName ? 1 : 0);
    }

    private static Token lastPartOfName(Phrase phrase) {
        return phrase.has(1, ".") ? lastPartOfName(phrase.from(2)) : phrase.token(0);
    }
}
