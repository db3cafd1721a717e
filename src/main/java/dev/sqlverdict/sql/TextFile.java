package dev.sqlverdict.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import dev.sqlverdict.failure.Failure;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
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
        byte[] content = ByteStreams.toByteArray(ByteStreams.limit(bytes, MAX_BYTES + 1));
        if (content.length > MAX_BYTES) {
            throw new Failure(label + " is larger than " + (MAX_BYTES >> 20) + " MB");
        }
        String text = CharStreams.toString(reader(new ByteArrayInputStream(content)));
        if (text.indexOf('\0') >= 0) {
            throw new CharacterCodingException();
        }
        return text;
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

    /** The bytes, unpacked if they are gzip. */
    public static InputStream unpacked(InputStream bytes) throws IOException {
        InputStream input = new BufferedInputStream(new FilterInputStream(bytes) {
            /** A pipe cannot tell, and GZIPInputStream would take its silence for the end of the last member. */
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
