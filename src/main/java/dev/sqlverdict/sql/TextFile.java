package dev.sqlverdict.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharStreams;
import dev.sqlverdict.failure.Failure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a file that a user wrote: UTF-8, or the encoding that its byte order mark names. */
public final class TextFile {
    /** A larger file is refused. */
    public static final long MAX_BYTES = 64L << 20;

    private static final int BUFFER_BYTES = 1 << 16;

    private TextFile() {}

    public static String read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new Failure(file + " is larger than " + (MAX_BYTES >> 20) + " MB");
            }
            try (Reader reader = reader(Files.newInputStream(file))) {
                String text = CharStreams.toString(reader);
                if (text.indexOf('\0') >= 0) {
                    throw new CharacterCodingException();
                }
                return text;
            }
        } catch (IOException exception) {
            throw unreadable(file.toString(), exception);
        }
    }

    /** Bytes that are not text are an error. */
    public static Reader reader(InputStream bytes) throws IOException {
        return reader(bytes, CodingErrorAction.REPORT);
    }

    public static Reader reader(InputStream bytes, CodingErrorAction onBadBytes) throws IOException {
        BOMInputStream input = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new InputStreamReader(
                input,
                (input.hasBOM() ? Charset.forName(input.getBOMCharsetName()) : UTF_8)
                        .newDecoder()
                        .onMalformedInput(onBadBytes));
    }

    /** The bytes, unpacked if they are gzip. The result supports {@code mark}. */
    public static InputStream unpacked(InputStream bytes) throws IOException {
        InputStream input = new BufferedInputStream(bytes, BUFFER_BYTES);
        input.mark(2);
        byte[] start = input.readNBytes(2);
        input.reset();
        return GzipCompressorInputStream.matches(start, start.length)
                ? new BufferedInputStream(new GzipCompressorInputStream(input, true), BUFFER_BYTES)
                : input;
    }

    public static Failure unreadable(String file, IOException exception) {
        String cause = exception instanceof NoSuchFileException
                ? "there is no such file"
                : exception instanceof AccessDeniedException
                        ? "permission denied"
                        : exception instanceof CharacterCodingException
                                ? "it is not UTF-8 text; save it as UTF-8"
                                : exception.getMessage();
        return new Failure("cannot read " + file + ": " + cause, exception);
    }
}
