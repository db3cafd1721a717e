package dev.sqlverdict.report.page;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import com.google.common.collect.Lists;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Two texts, each as it is written, with the tokens marked that the other lacks. Layout and the case of words do not count. */
public record SqlDiff(List<Piece> before, List<Piece> after) {
    /** Finding the differences takes quadratic time, so longer texts are shown without marks. */
    private static final int MAX_TOKENS = 3000;

    public record Piece(String text, boolean changed) {}

    public static SqlDiff of(String before, String after) {
        List<Token> left = tokens(before);
        List<Token> right = tokens(after);
        List<AbstractDelta<String>> deltas = Math.max(left.size(), right.size()) > MAX_TOKENS
                ? List.of()
                : DiffUtils.diff(keys(left), keys(right)).getDeltas();
        return new SqlDiff(
                pieces(before, left, Lists.transform(deltas, AbstractDelta::getSource)),
                pieces(after, right, Lists.transform(deltas, AbstractDelta::getTarget)));
    }

    /** A routine's code is one string to the lexer, and is compared token by token too. */
    private static List<Token> tokens(String sql) {
        return Lexer.code(sql).stream()
                .flatMap(token -> {
                    if (token.kind() != Token.Kind.STRING || !token.text().startsWith("$")) {
                        return Stream.of(token);
                    }
                    int start = token.start() + token.text().indexOf('$', 1) + 1;
                    return Lexer.code(token.content()).stream()
                            .map(inner -> new Token(inner.kind(), inner.text(), start + inner.start()));
                })
                .toList();
    }

    private static List<String> keys(List<Token> tokens) {
        return tokens.stream()
                .map(token -> token.isName() ? token.name() : token.text())
                .toList();
    }

    private static List<Piece> pieces(String text, List<Token> tokens, List<Chunk<String>> chunks) {
        List<Piece> pieces = new ArrayList<>();
        int copied = 0;
        for (Chunk<String> chunk : chunks) {
            if (chunk.size() > 0) {
                int start = tokens.get(chunk.getPosition()).start();
                int end = tokens.get(chunk.last()).end();
                pieces.add(new Piece(text.substring(copied, start), false));
                pieces.add(new Piece(text.substring(start, end), true));
                copied = end;
            }
        }
        pieces.add(new Piece(text.substring(copied), false));
        return pieces;
    }
}
