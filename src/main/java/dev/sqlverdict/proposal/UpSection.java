package dev.sqlverdict.proposal;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the part of a migration file that applies the migration, as opposed to the part that undoes it. */
final class UpSection {
    /** The names of undo files in golang-migrate, SQLx, Diesel, yoyo, Postgrator, Flyway and db-migrate. */
    private static final Pattern UNDO_FILE = Pattern.compile(
            "(?i:(.*\\.)?down\\.sql|.*\\.rollback\\.sql|\\d+\\.undo(\\..*)?\\.sql)|U\\d[\\d._]*__.*|\\d{14}-.*-down\\.sql");

    /**
     * The lines with which a tool starts each section. They may come in either order, and more than once.
     *
     * @param needsUp whether the down marker counts only in a file with the up marker, since it could be an ordinary
     *     comment. These tools also run nothing before the first marker.
     */
    private record Markers(Pattern up, Pattern down, boolean needsUp) {
        boolean areIn(List<String> lines) {
            return lines.stream().anyMatch((needsUp ? up : down).asMatchPredicate());
        }
    }

    private static final Markers PLAY =
            new Markers(Pattern.compile("(#|--).*!Ups.*"), Pattern.compile("(#|--).*!Downs.*"), true);

    private static final List<Markers> TOOLS = List.of(
            // goose, sql-migrate and dbmate
            new Markers(
                    comment("(\\+goose\\s+|\\+migrate\\s+|migrate:)up"),
                    comment("(\\+goose\\s+|\\+migrate\\s+|migrate:)down"),
                    false),
            // MyBatis and tern, which have no up marker
            new Markers(Pattern.compile("(?!)"), comment("(//\\s*@undo|-- create above / drop below)"), false),
            // node-pg-migrate
            new Markers(comment("[\\s-]*+up\\s+migration"), comment("[\\s-]*+down\\s+migration"), true),
            PLAY);

    private UpSection() {}

    /** Whether the whole file undoes a migration. Sqitch keeps such files in a folder of their own. */
    static boolean isUndoFile(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        return UNDO_FILE.matcher(String.valueOf(file.getFileName())).matches()
                || (folder != null && folder.endsWith("revert"));
    }

    /** Returns the text's lines with those outside the up section emptied, so that line numbers stay the same. */
    static List<String> lines(String text) {
        List<String> lines = text.lines().toList();
        return TOOLS.stream()
                .filter(markers -> markers.areIn(lines))
                .findFirst()
                .map(markers -> forward(lines, markers))
                .orElse(lines);
    }

    private static List<String> forward(List<String> lines, Markers markers) {
        List<String> kept = new ArrayList<>();
        boolean forward = !markers.needsUp();
        for (String line : lines) {
            boolean up = markers.up().matcher(line).matches();
            forward = up || (forward && !markers.down().matcher(line).matches());
            // Play doubles a semicolon that does not end a statement.
            kept.add(up || !forward ? "" : markers.equals(PLAY) ? line.replace(";;", ";") : line);
        }
        return kept;
    }

    private static Pattern comment(String start) {
        return Pattern.compile("\\h*+--\\h*+" + start + "\\b.*", CASE_INSENSITIVE);
    }
}
