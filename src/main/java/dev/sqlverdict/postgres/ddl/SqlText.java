package dev.sqlverdict.postgres.ddl;

import com.google.common.base.Ascii;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.Optional;
import java.util.stream.IntStream;

/** Refusals that need nothing but the text. */
final class SqlText {
    private static final String[] QUERY_VERBS = {"select", "values", "table"};
    private static final String[] WRITING_VERBS = {"insert", "update", "delete", "merge"};

    private SqlText() {}

    /** Balanced text that cannot end the statement, for the server or for psql. */
    static Phrase single(String sql) {
        Phrase phrase = Phrase.of(sql);
        for (Token token : Lexer.code(sql)) {
            if (token.is(";")) {
                throw new Refusal("a change must be a single statement");
            } else if (token.kind() == Token.Kind.META_COMMAND) {
                throw new Refusal("a psql command is not allowed");
            } else if (token.kind() == Token.Kind.QUOTED_NAME
                    && sql.regionMatches(true, token.start() - 2, "u&", 0, 2)) {
                throw new Refusal("a name with Unicode escapes is not allowed: write its characters");
            }
        }
        return phrase;
    }

    /** Text that keeps to its place inside a DDL statement. */
    static Phrase fragment(String sql) {
        Phrase phrase = single(sql);
        if (phrase.isEmpty()) {
            throw new Refusal("an empty expression is not allowed");
        }
        for (Token token : Lexer.tokens(sql)) {
            if (token.kind() == Token.Kind.COMMENT) {
                throw new Refusal("a comment is not allowed inside an expression");
            } else if (token.kind() == Token.Kind.PLACEHOLDER) {
                throw new Refusal("DDL cannot hold the placeholder " + token.text());
            }
        }
        return phrase;
    }

    static boolean startsQuery(Phrase phrase) {
        return phrase.has(0, "(")
                ? startsQuery(phrase.inner(0))
                : phrase.has(0, "with") || phrase.token(0).isAny(QUERY_VERBS);
    }

    /** One query that writes nothing. */
    static Phrase query(String sql) {
        Phrase query = single(sql);
        if (!startsQuery(query)) {
            throw new Refusal("a rewrite must be a query: SELECT, WITH, VALUES or TABLE");
        }
        for (Phrase level : query.levels()) {
            for (int index = 0; index < level.size(); index++) {
                Token before = level.token(index - 1);
                if (before.isAny("as", "materialized")) {
                    refuseWriting(level.inner(index).token(0));
                }
                if (level.token(index).is("into") && !before.isAny("as", ".", "insert", "merge")) {
                    throw new Refusal("SELECT INTO makes a table, and is not allowed");
                }
            }
            if (level.has(0, "with")) {
                verbAfterWith(level).ifPresent(SqlText::refuseWriting);
            }
        }
        return query;
    }

    /** The verbs are not reserved, so one may also be the name of a WITH query. */
    private static Optional<Token> verbAfterWith(Phrase level) {
        return IntStream.range(1, level.size())
                .filter(index -> !level.token(index - 1).isAny("with", "recursive", ","))
                .mapToObj(level::token)
                .filter(token -> token.isAny(QUERY_VERBS) || token.isAny(WRITING_VERBS))
                .findFirst();
    }

    private static void refuseWriting(Token verb) {
        if (verb.isAny(WRITING_VERBS)) {
            throw new Refusal("a rewrite may not change data, and this one holds " + Ascii.toUpperCase(verb.text()));
        }
    }
}
