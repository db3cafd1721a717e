package dev.sqlverdict.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharStreams;
import com.google.common.io.CountingInputStream;
import dev.sqlverdict.failure.Failure;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.FilterReader;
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
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a file that a user wrote: UTF-8, or the encoding that its byte order mark names. */
public final class TextFile {
    /** A larger file is refused. */
    public static final long MAX_BYTES = 64L << 20;

    /** Marks bytes that could not be decoded. No statement or value can hold this character. */
    public static final String UNDECODABLE = "\0";

    private TextFile() {}

    public static String read(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return read(bytes, file.toString());
        } catch (IOException exception) {
            throw unreadable(file.toString(), exception);
        }
    }

    /** The label names the input in messages. */
    public static String read(InputStream bytes, String label) throws IOException {
        return CharStreams.toString(limitedReader(bytes, label));
    }

    /** Fails as soon as the input proves to be larger than {@link #MAX_BYTES}, or not to be text. */
    public static Reader limitedReader(InputStream bytes, String label) throws IOException {
        CountingInputStream counted = new CountingInputStream(bytes);
        return new FilterReader(reader(counted)) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                if (counted.getCount() > MAX_BYTES) {
                    throw new Failure(label + " is larger than " + (MAX_BYTES >> 20) + " MB");
                }
                if (count > 0 && new String(buffer, offset, count).indexOf('\0') >= 0) {
                    throw new CharacterCodingException();
                }
                return count;
            }
        };
    }

    /** Returns a reader that fails on bytes that are not text. */
    public static Reader reader(InputStream bytes) throws IOException {
        return reader(bytes, CodingErrorAction.REPORT);
    }

    /** Returns a reader that turns bad bytes into {@link #UNDECODABLE}, so that a log's other entries stay usable. */
    public static Reader markingReader(InputStream bytes) throws IOException {
        return reader(bytes, CodingErrorAction.REPLACE);
    }

    private static Reader reader(InputStream bytes, CodingErrorAction onBadBytes) throws IOException {
        BOMInputStream input = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new InputStreamReader(
                input,
                (input.hasBOM() ? Charset.forName(input.getBOMCharsetName()) : UTF_8)
                        .newDecoder()
                        .onMalformedInput(onBadBytes)
                        .replaceWith(UNDECODABLE));
    }

    /** Returns the bytes, decompressed if they are gzip. */
    public static InputStream unpacked(InputStream bytes) throws IOException {
        InputStream input = new BufferedInputStream(new FilterInputStream(bytes) {
            /** A pipe may report 0 before its end, which GZIPInputStream would take for the end of the data. */
            @Override
            public int available() {
                return 1;
            }
        });
        input.mark(2);
        int magic = input.read() | input.read() << 8;
        input.reset();
        return magic == GZIPInputStream.GZIP_MAGIC ? new GZIPInputStream(input) : input;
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
