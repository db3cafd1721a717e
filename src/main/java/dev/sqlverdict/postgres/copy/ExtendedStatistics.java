package dev.sqlverdict.postgres.copy;

import com.google.common.collect.Lists;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.DependencyGraph;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.sql.Name;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;

/**
 * Copies the distinct counts and dependencies of the source's statistics objects, which only a table's owner may read.
 * They are stored by column number, so tables with dropped columns are left out.
 */
public record ExtendedStatistics(List<Stored> stored) {
    /** The counts and dependencies are in hexadecimal, and hold no value of a column. */
    public record Stored(Name name, String inherited, String distinct, String dependencies) {
        /** Checks the lengths within the bytes, since the server trusts them and a snapshot may have been edited. */
        boolean isWellFormed() {
            return holdsItsItems(distinct, Integer.BYTES) && holdsItsItems(dependencies, Short.BYTES);
        }
    }

    public static ExtendedStatistics read(Session source, List<SourceTable> tables) {
        return new ExtendedStatistics(source.query(
                """
                SELECT statistics_schemaname, statistics_name, coalesce(to_jsonb(s) ->> 'inherited', ''),
                       coalesce(encode(n_distinct::bytea, 'hex'), ''), coalesce(encode(dependencies::bytea, 'hex'), '')
                FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                JOIN pg_stats_ext s ON (schemaname, tablename) = (nspname, relname)
                WHERE c.oid = ANY (?::bigint[]::oid[]) AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attisdropped)
                """,
                row -> new Stored(
                        new Name(row.getString(1), row.getString(2)),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5)),
                DependencyGraph.oids(Lists.transform(tables, SourceTable::id))));
    }

    public void overwriteSampled(Session administrator) {
        // These types have no text input, but are stored in the same way as bytea.
        administrator.execute(
                "CREATE CAST (bytea AS pg_ndistinct) WITHOUT FUNCTION; CREATE CAST (bytea AS pg_dependencies) WITHOUT FUNCTION");
        for (Stored each : stored.stream().filter(Stored::isWellFormed).toList()) {
            administrator.query(
                    """
                    UPDATE pg_statistic_ext_data d
                    SET stxdndistinct = decode(nullif(?, ''), 'hex')::pg_ndistinct, stxddependencies = decode(nullif(?, ''), 'hex')::pg_dependencies
                    FROM pg_statistic_ext s JOIN pg_namespace n ON n.oid = stxnamespace
                    WHERE s.oid = stxoid AND (nspname, stxname) = (?, ?) AND coalesce(to_jsonb(d) ->> 'stxdinherit', '') = ?
                    RETURNING stxoid
                    """,
                    row -> row.getLong(1),
                    each.distinct(),
                    each.dependencies(),
                    each.name().schema(),
                    each.name().name(),
                    each.inherited());
        }
        administrator.execute("DROP CAST (bytea AS pg_ndistinct); DROP CAST (bytea AS pg_dependencies)");
    }

    /** Expects a magic number, a type and an item count. Each item is a double and a counted list of 2-8 columns. */
    private static boolean holdsItsItems(String hex, int bytesOfCount) {
        if (hex.isEmpty()) {
            return true;
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(hex))
                    .order(ByteOrder.nativeOrder())
                    .position(2 * Integer.BYTES);
            for (long items = Integer.toUnsignedLong(bytes.getInt()); items > 0; items--) {
                bytes.position(bytes.position() + Double.BYTES);
                int columns = bytesOfCount == Short.BYTES ? bytes.getShort() : bytes.getInt();
                if (columns < 2 || columns > 8) {
                    return false;
                }
                bytes.position(bytes.position() + columns * Short.BYTES);
            }
            return !bytes.hasRemaining();
        } catch (IllegalArgumentException | BufferUnderflowException malformed) {
            return false;
        }
    }
}
