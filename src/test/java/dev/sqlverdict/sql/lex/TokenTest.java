package dev.sqlverdict.sql.lex;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

class TokenTest {
    @Test
    void aStringsContentIsWhatTheServerReads() {
        try (TestDatabase database = TestDatabase.create("SELECT 1")) {
            for (String string : List.of(
                    "'it''s \\n'",
                    "$a$ $1 \\' $a$",
                    "E'it''s \\'so\\' \\\\n \\\\d $1'",
                    "e'\\b\\f\\n\\r\\t \\q \\101 \\x41z \\u00e9 \\U0001F600'")) {
                assertThat(Lexer.code(string).get(0).content()).isEqualTo(database.text("SELECT " + string));
            }
        }
    }
}
