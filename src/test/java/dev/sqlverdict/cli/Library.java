package dev.sqlverdict.cli;

import com.google.common.collect.ObjectArrays;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;

/** A small source for whole runs, which a role that can only SELECT reads. */
final class Library implements AutoCloseable {
    final TestDatabase database = TestDatabase.create("""
            CREATE TABLE members (id int PRIMARY KEY, email text NOT NULL, plan text NOT NULL);
            CREATE TABLE loans (id int PRIMARY KEY, member_id int NOT NULL, book_id int, state text NOT NULL, taken timestamp NOT NULL, note varchar(40));
            CREATE INDEX loans_taken ON loans (taken);
            CREATE INDEX loans_taken_again ON loans (taken);
            CREATE TABLE "Visits" (member_id int NOT NULL, day date NOT NULL, door int) PARTITION BY RANGE (day);
            CREATE TABLE visits_old PARTITION OF "Visits" FOR VALUES FROM (MINVALUE) TO ('2024-01-01');
            CREATE TABLE visits_new PARTITION OF "Visits" DEFAULT;
            INSERT INTO members SELECT n, 'Member' || n || '@example.com', (ARRAY['free', 'paid'])[1 + n % 2] FROM generate_series(1, 20000) n;
            INSERT INTO loans SELECT n, 1 + n * 7 % 20000, n % 5000, CASE WHEN n % 100 = 0 THEN 'late' ELSE 'back' END,
                timestamp '2023-01-01' + n * interval '10 minutes', md5(n::text) FROM generate_series(1, 80000) n;
            INSERT INTO "Visits" SELECT 1 + n * 11 % 20000, date '2023-06-01' + n % 400, n % 4 FROM generate_series(1, 80000) n;
            -- After the rows, so that one join checks them all.
            ALTER TABLE loans ADD FOREIGN KEY (member_id) REFERENCES members;
            CREATE FUNCTION loans_of(member int) RETURNS bigint LANGUAGE plpgsql STABLE
                AS $$ BEGIN RETURN (SELECT count(*) FROM loans WHERE member_id = member); END $$;
            """);

    final String url = database.createRole("reader_" + database.name());

    Library() {
        database.execute("GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader_" + database.name());
        database.execute("VACUUM ANALYZE");
    }

    /** Changes with any relation, row or statistic. */
    String fingerprint() {
        return database.text("""
                SELECT md5((SELECT string_agg(c::text, ',' ORDER BY oid) FROM pg_class c)
                    || (SELECT string_agg(l::text || xmin::text, ',' ORDER BY id) FROM loans l)
                    || (SELECT string_agg(s::text, ',' ORDER BY starelid, staattnum, stainherit) FROM pg_statistic s))
                """);
    }

    String indexes() {
        return database.text(
                "SELECT string_agg(indexdef, ';' ORDER BY indexname) FROM pg_indexes WHERE schemaname = 'public'");
    }

    /** Statement by statement, as psql would. */
    void run(String script) {
        try (Session session = database.login().open()) {
            ScriptSplitter.entries(script).forEach(entry -> session.execute(entry.sql()));
        }
    }

    /** Calls a command on the real rows. */
    Run call(Path folder, String command, String... arguments) {
        return Run.of(
                folder,
                ObjectArrays.concat(new String[] {command, "--db", url, "--data", "real"}, arguments, String.class));
    }

    @Override
    public void close() {
        database.close();
    }
}
