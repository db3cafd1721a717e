package dev.sqlverdict.sql.routine;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the code of a function or procedure, in SQL or PL/pgSQL, without a grammar. */
public final class RoutineCode {
    private RoutineCode() {}

    /** Its tokens, and if it executes strings, theirs too. */
    private static List<Token> tokens(String body) {
        List<Token> own = Lexer.code(body);
        return !isDynamic(body)
                ? own
                : own.stream()
                        .flatMap(token -> token.kind() == Token.Kind.STRING
                                ? Lexer.code(token.content()).stream()
                                : Stream.of(token))
                        .toList();
    }

    public static boolean isDynamic(String body) {
        return Lexer.code(body).stream().anyMatch(token -> token.is("execute"));
    }

    /** The bare names of the routines that it seems to call. */
    public static Set<String> called(String body) {
        List<Token> tokens = tokens(body);
        return IntStream.range(1, tokens.size())
                .filter(index ->
                        tokens.get(index).is("(") && tokens.get(index - 1).isName())
                .mapToObj(index -> tokens.get(index - 1).name())
                .collect(toImmutableSet());
    }

    /** Whether its own code has a word that a read-only transaction would not allow. */
    public static boolean writes(String body) {
        return tokens(body).stream()
                .anyMatch(token ->
                        token.isAny("insert", "update", "delete", "merge", "truncate", "create", "nextval", "setval"));
    }

    /** Whether it orders its rows: by an ORDER BY that is no window's or aggregate's, or by returning them one by one without looping over a query. */
    public static boolean givesAnOrder(String body) {
        Phrase code = Phrase.of(body);
        boolean sorts = code.contains("order", "by")
                || IntStream.range(0, code.size())
                        .anyMatch(index -> (code.has(index - 1, "query")
                                        || code.has(index + 1, "loop")
                                        || code.has(index - 1, "from"))
                                && code.inner(index).unwrapped().contains("order", "by"));
        boolean readsRows = code.contains("return", "query")
                || code.contains("fetch")
                || IntStream.range(0, code.size())
                        .anyMatch(index -> code.has(index, "for")
                                && !code.slice(index, index + code.from(index).find("loop"))
                                        .text()
                                        .contains(".."));
        return sorts || (code.contains("return", "next") && !readsRows);
    }

    /** The name, with any schema, that starts at the index. Throws a {@link Failure} if none does. */
    static TableName tableAt(Phrase code, int index) {
        boolean qualified = code.has(index + 1, ".");
        Token name = code.token(qualified ? index + 2 : index);
        if (!name.isName()) {
            throw new Failure("syntax error at or near \"" + name.text() + "\"");
        }
        return new TableName(qualified ? code.token(index).name() : null, name.name());
    }
}
