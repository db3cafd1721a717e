package dev.sqlverdict.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.sql.Dialect;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueMaskingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SQLITE     | SELECT "u"."id" FROM "users" u WHERE "Email" <> "a@b.example" | SELECT "u"."id" FROM "users" u WHERE "Email" <> ?
            SQLITE     | SELECT "x" AS "y" WHERE a IN ("users", x'ff') ORDER BY "y"    | SELECT ? AS "y" WHERE a IN (?, ?) ORDER BY "y"
            SQLITE     | SELECT [it's] /* /* */ WHERE a IS DISTINCT FROM "b */ c"      | SELECT [it's] WHERE a IS DISTINCT FROM ?
            SQLITE     | CREATE INDEX "i" ON "users" ("email") WHERE plan = "gold"     | CREATE INDEX "i" ON "users" ("email") WHERE plan = ?
            POSTGRESQL | SELECT "userId", E'a\\'b', $x$c$x$, B'1', 1_000e3, 0xFF        | SELECT "userId", ?, ?, ?, ?, ?
            POSTGRESQL | SET app.tenant TO acme, "Acme"                                | SET app.tenant TO ?, ?
            POSTGRESQL | SET LOCAL enable_sort = off                                   | SET LOCAL enable_sort = off
            """)
    void hidesEveryFormOfConstant(Dialect dialect, String sql, String masked) {
        assertThat(new ValueMasking(dialect, Set.of("email")).line(sql)).isEqualTo(masked);
    }
}
