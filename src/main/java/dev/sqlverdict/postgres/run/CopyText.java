package dev.sqlverdict.postgres.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one row of COPY's text format. */
final class CopyText {
    private static final Splitter FIELDS = Splitter.on('\t');

    private CopyText() {}

    static List<@Nullable String> row(byte[] line) {
        List<@Nullable String> values = new ArrayList<>();
        for (String field : FIELDS.split(new String(line, 0, line.length - 1, UTF_8))) {
            values.add(field.indexOf('\\') < 0 ? field : field.equals("\\N") ? null : unescaped(field));
        }
        return values;
    }

    private static String unescaped(String field) {
        StringBuilder value = new StringBuilder(field.length());
        for (int index = 0; index < field.length(); index++) {
            char character = field.charAt(index);
            if (character == '\\') {
                index++;
                int escape = "bfnrtv".indexOf(field.charAt(index));
                character = escape < 0 ? field.charAt(index) : "\b\f\n\r\t\013".charAt(escape);
            }
            value.append(character);
        }
        return value.toString();
    }
}
