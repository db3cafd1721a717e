package dev.sqlverdict.postgres.copy;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.DependencyGraph;
import dev.sqlverdict.postgres.copy.structure.ObjectDefinition;
import dev.sqlverdict.postgres.copy.structure.ObjectId;
import dev.sqlverdict.postgres.server.SandboxServer;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Recreates the source's encoding, locale and collations, or the nearest ones that the sandbox's server has. */
record SourceLocales(String encoding, Rules database, List<Collation> collations) {
    /** @param provider c for the C library, i for ICU, b for built-in */
    record Rules(
            String provider,
            String collate,
            String ctype,
            @Nullable String locale,
            @Nullable String tailoring) {
        static Rules read(ResultSet row) throws SQLException {
            return new Rules(
                    row.getString("provider"),
                    row.getString("collate"),
                    row.getString("ctype"),
                    row.getString("locale"),
                    row.getString("rules"));
        }

        String name() {
            return locale == null ? collate : locale;
        }

        /** Returns the locale's name in ICU's form, such as {@code de-DE} for {@code de_DE.UTF-8}. */
        String language() {
            String base =
                    Splitter.on(CharMatcher.anyOf(".@")).splitToList(name()).get(0);
            String language = base.replace('_', '-');
            return language.equals("C") || language.equals("POSIX") ? "en-US-u-va-posix" : language;
        }

        String providerName() {
            return provider.equals("i") ? "icu" : provider.equals("b") ? "builtin" : "libc";
        }
    }

    record Collation(ObjectId id, Name name, Rules rules, boolean deterministic) {}

    static SourceLocales read(Session source, DependencyGraph graph) {
        String encoding = source.text("SHOW server_encoding");
        Rules database = source.query("""
                SELECT coalesce(j ->> 'datlocprovider', 'c') AS provider, datcollate AS collate, datctype AS ctype,
                       coalesce(j ->> 'datlocale', j ->> 'daticulocale') AS locale, j ->> 'daticurules' AS rules
                FROM pg_database d, to_jsonb(d) j WHERE datname = current_database()
                """, Rules::read).get(0);
        List<ObjectId> ids = Lists.transform(graph.definitions(ObjectDefinition.Kind.COLLATION), ObjectDefinition::id);
        List<Collation> collations = source.query(
                """
                SELECT c.oid, nspname, collname, collisdeterministic, collprovider AS provider, j ->> 'collicurules' AS rules,
                       coalesce(collcollate, 'C') AS collate, coalesce(collctype, 'C') AS ctype,
                       coalesce(j ->> 'colllocale', j ->> 'colliculocale') AS locale
                FROM pg_collation c JOIN pg_namespace n ON n.oid = collnamespace, to_jsonb(c) j
                WHERE c.oid = ANY (?::bigint[]::oid[])
                """,
                row -> new Collation(
                        new ObjectId("pg_collation", row.getLong("oid")),
                        new Name(row.getString("nspname"), row.getString("collname")),
                        Rules.read(row),
                        row.getBoolean("collisdeterministic")),
                DependencyGraph.oids(ids));
        return new SourceLocales(encoding, database, collations);
    }

    void createDatabase(SandboxServer server, String name, Consumer<String> mismatches) {
        String same = database.locale() == null
                ? ""
                : " LOCALE_PROVIDER %s %1$s_LOCALE %s%s"
                        .formatted(
                                database.providerName(),
                                Quoting.literal(database.locale()),
                                database.tailoring() == null
                                        ? ""
                                        : " ICU_RULES " + Quoting.literal(database.tailoring()));
        String exact = libc(database.collate(), database.ctype()) + same;
        String near = same.isEmpty() ? " LOCALE_PROVIDER icu ICU_LOCALE " + Quoting.literal(database.language()) : same;
        String unicode = libc("C.UTF-8", "C.UTF-8");
        String bytes = libc("C", "C");
        String made = firstThatWorks(
                List.of(exact, unicode + near, bytes + near, unicode, bytes),
                options -> server.createDatabase(
                        name, "TEMPLATE template0 ENCODING " + Quoting.literal(encoding) + " " + options));
        if (!made.equals(exact)) {
            mismatches.accept(
                    "This machine lacks the source's locale (%s), so text may sort differently. The sandbox has %s."
                            .formatted(exact, made));
        }
    }

    /** Needs the administrator, as the collations that initdb takes from the system are in pg_catalog. */
    void createCollation(Session administrator, ObjectId id, Consumer<String> mismatches) {
        Collation collation = collations.stream()
                .filter(each -> each.id().equals(id))
                .findFirst()
                .orElseThrow();
        String name = collation.name().sql();
        if (administrator.isTrue("SELECT to_regcollation(?) IS NOT NULL", name)) {
            return;
        }
        Rules rules = collation.rules();
        String exact = "provider = %s, deterministic = %s, %s%s"
                .formatted(
                        rules.providerName(),
                        collation.deterministic(),
                        rules.provider().equals("c")
                                ? "lc_collate = %s, lc_ctype = %s"
                                        .formatted(Quoting.literal(rules.collate()), Quoting.literal(rules.ctype()))
                                : "locale = " + Quoting.literal(rules.name()),
                        rules.tailoring() == null ? "" : ", rules = " + Quoting.literal(rules.tailoring()));
        String near = "provider = icu, deterministic = %s, locale = %s"
                .formatted(collation.deterministic(), Quoting.literal(rules.language()));
        String made = firstThatWorks(
                List.of(exact, near),
                options -> administrator.execute(
                        "CREATE COLLATION %s (%s); ALTER COLLATION %1$s OWNER TO pg_database_owner"
                                .formatted(name, options)));
        if (!made.equals(exact)) {
            mismatches.accept("This machine lacks the locale of collation %s, so ICU's %s stands in."
                    .formatted(name, rules.language()));
        }
    }

    private static String libc(String collate, String ctype) {
        return "LC_COLLATE " + Quoting.literal(collate) + " LC_CTYPE " + Quoting.literal(ctype);
    }

    private static String firstThatWorks(List<String> choices, Consumer<String> attempt) {
        try {
            attempt.accept(choices.get(0));
            return choices.get(0);
        } catch (StatementFailure failure) {
            if (choices.size() == 1) {
                throw failure;
            }
            return firstThatWorks(choices.subList(1, choices.size()), attempt);
        }
    }
}
