package dev.sqlverdict.postgres.whatif;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import java.util.HashMap;
import java.util.Map;

/** Creates, on first use, a small table with a uniform sample of a sandbox table's rows. */
final class SampleTables {
    private static final String SCHEMA = "sqlverdict_samples";

    /** @param factor how many rows of the original table each sampled row stands for */
    record Sample(Name name, long original, double factor) {}

    private final Session administrator;
    private final Map<Name, Sample> samples = new HashMap<>();

    SampleTables(Session administrator) {
        this.administrator = administrator;
    }

    /** Returns the table's sample. The share is ignored if the sample already exists. */
    Sample of(Name table, double share) {
        return samples.computeIfAbsent(table, unknown -> draw(table, share));
    }

    /** Row security without a policy hides the sample from restricted roles. Only index expressions get statistics. */
    private Sample draw(Name table, double share) {
        Name name = new Name(SCHEMA, "sample_" + samples.size());
        administrator.execute("""
                CREATE SCHEMA IF NOT EXISTS %s AUTHORIZATION pg_database_owner;
                CREATE UNLOGGED TABLE %s AS SELECT * FROM ONLY %s TABLESAMPLE BERNOULLI (%s) REPEATABLE (1);
                ALTER TABLE %2$s ENABLE ROW LEVEL SECURITY, OWNER TO pg_database_owner;
                UPDATE pg_attribute SET attstattarget = 0 WHERE attrelid = %s::regclass AND attnum > 0
                """.formatted(SCHEMA, name.sql(), table.sql(), 100 * share, Quoting.literal(name.sql())));
        return new Sample(name, Long.parseLong(administrator.text("SELECT ?::regclass::oid", table.sql())), 1 / share);
    }
}
