package dev.sqlverdict.postgres.whatif;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.SampleScale;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Until it is closed, makes the planner see the source's statistics and sizes for a sandbox's tables and indexes,
 * hidden ones too. Meanwhile only newly opened sessions may use the tables, and only for planning.
 */
final class SizeOverride implements AutoCloseable {
    private final Session administrator;
    private final List<RelationFile> files = new ArrayList<>();

    private SizeOverride(Session administrator) {
        this.administrator = administrator;
    }

    /** @param growth gives the factor by which each table's indexes grow */
    static SizeOverride of(Session administrator, SampleScale scale, ToDoubleFunction<Name> growth) {
        administrator.execute(Resource.text(SizeOverride.class, "put-aside.sql"));
        SizeOverride sizeOverride = new SizeOverride(administrator);
        try {
            scale.statistics().accept(administrator);
            scale.tables().stream()
                    .filter(SourceTable::storesRows)
                    .forEach(table -> sizeOverride.enlarge(table, growth.applyAsDouble(table.name())));
            return sizeOverride;
        } catch (RuntimeException failure) {
            sizeOverride.close();
            throw failure;
        }
    }

    @Override
    public void close() {
        files.forEach(file -> file.resize(0));
        administrator.execute(Resource.text(SizeOverride.class, "put-back.sql"));
    }

    /** Resizes a table and its indexes. An index needs only a longer file, from which the planner derives its rows. */
    private void enlarge(SourceTable table, double growth) {
        SourceTable.Size size = table.size();
        long oid = Long.parseLong(administrator.text(
                "UPDATE pg_class SET relpages = ?, reltuples = ?, relallvisible = ? WHERE oid = ?::regclass RETURNING oid",
                size.pages(),
                size.rows(),
                Math.round(size.pages() * size.visibleShare()),
                table.name().sql()));
        file(oid).resize(size.pages());
        for (long index : administrator.query(
                "SELECT indexrelid FROM pg_index WHERE indrelid = ?::bigint::oid", row -> row.getLong(1), oid)) {
            RelationFile file = file(index);
            file.resize(1 + Math.round((file.pages() - 1) * growth));
        }
    }

    private RelationFile file(long oid) {
        RelationFile file = RelationFile.of(administrator, oid);
        files.add(file);
        return file;
    }
}
