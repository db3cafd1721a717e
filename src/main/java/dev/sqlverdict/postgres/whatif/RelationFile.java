package dev.sqlverdict.postgres.whatif;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Resource;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file of a table or index on a local server. The planner takes a relation's page count from the file's length, so
 * a sparse tail makes the relation look larger at no cost. Nothing may scan or extend a relation with such a tail.
 *
 * @param pages the relation's real page count
 */
record RelationFile(long oid, Path path, long pages, int pageBytes, long segmentPages) {
    static RelationFile of(Session administrator, long oid) {
        return administrator
                .query(
                        Resource.text(RelationFile.class, "file.sql"),
                        row -> new RelationFile(
                                oid,
                                Path.of(row.getString("path")),
                                row.getLong("pages"),
                                row.getInt("page_bytes"),
                                row.getLong("segment_pages")),
                        oid)
                .get(0);
    }

    /**
     * Sets the length to the wanted page count, but never below the real one, and returns the new count. The caller
     * must then update the relation's row in {@code pg_class}, so that sessions with the file open notice.
     */
    long resize(long wanted) {
        long total = Math.max(wanted, pages);
        try {
            long segment = 0;
            do {
                setLength(segment(segment), Math.min(segmentPages, total - segment * segmentPages) * pageBytes);
            } while (++segment * segmentPages < total);
            while (Files.deleteIfExists(segment(segment))) {
                segment++;
            }
            return total;
        } catch (IOException exception) {
            throw new Failure("cannot resize a file of the sandbox: " + exception.getMessage(), exception);
        }
    }

    private Path segment(long number) {
        return number == 0 ? path : Path.of(path + "." + number);
    }

    private void setLength(Path file, long bytes) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(bytes);
        }
        // Under root, the server is another user.
        Files.setOwner(file, Files.getOwner(path));
    }
}
