package dev.sqlverdict.postgres.log;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalCause;
import com.google.common.cache.RemovalNotification;
import dev.sqlverdict.sql.lex.Lexer;
import java.io.IOException;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Consumer;

/** Reads the stderr format with any log_line_prefix, also when syslog, journald or a container runtime relays it. */
final class StderrLog implements LogFormat {
    /** Beyond this, the writer that has been silent for longest is taken to have finished its message. */
    private static final long MAX_OPEN_CHARACTERS = 32L << 20;

    private static final int WRITER_OVERHEAD_CHARACTERS = 4000;

    /** Looks outside comments and strings only, since a SQL file may quote a log in those. */
    @Override
    public boolean recognizes(String start) {
        return RelayedLine.isDockerJson(start)
                || Lexer.code(start).stream()
                        .anyMatch(token -> start.startsWith(": ", token.end())
                                && MessageAssembler.LABELS.stream().anyMatch(token.text()::endsWith));
    }

    @Override
    public void read(LogLines lines, Consumer<LogMessage> messages) throws IOException {
        Cache<String, MessageAssembler> writers = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(MAX_OPEN_CHARACTERS)
                .weigher((String writer, MessageAssembler open) -> open.characters() + WRITER_OVERHEAD_CHARACTERS)
                .removalListener(StderrLog::finishEvicted)
                .build();
        MessageAssembler plain = new MessageAssembler("", lines, messages);
        // A line without a header belongs to the writer of the line before it.
        MessageAssembler current = plain;
        for (String line = lines.next(); line != null; line = lines.next()) {
            RelayedLine relayed = RelayedLine.of(line);
            if (relayed == null) {
                current.add(line);
            } else {
                current = Objects.requireNonNullElseGet(
                        writers.getIfPresent(relayed.writer()),
                        () -> new MessageAssembler(relayed.writer(), lines, messages));
                current.add(relayed);
                writers.put(relayed.writer(), current);
            }
        }
        String unfinished = lines.unfinished();
        if (!unfinished.isEmpty()) {
            RelayedLine relayed = RelayedLine.of(unfinished);
            MessageAssembler cut = relayed == null ? current : writers.getIfPresent(relayed.writer());
            boolean mayContinue = writers.size() > 0 || Character.isWhitespace(unfinished.charAt(0));
            if (cut != null && mayContinue && !MessageAssembler.startsMessage(unfinished)) {
                cut.discard();
            }
            if (!unfinished.isBlank()) {
                lines.passOver();
            }
        }
        plain.finish();
        writers.asMap().values().stream()
                .sorted(Comparator.comparingInt(MessageAssembler::firstLine))
                .forEach(MessageAssembler::finish);
    }

    private static void finishEvicted(RemovalNotification<String, MessageAssembler> removal) {
        if (removal.getCause() == RemovalCause.SIZE) {
            Objects.requireNonNull(removal.getValue()).finish();
        }
    }
}
