package dev.sqlverdict.generate;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** Generates texts near an expression's constants: in another case, padded, cut, or matching them as patterns. */
final class TextValues {
    static final List<String> EDGES = List.of("A", "", "a ", "ab", "a%", "_", "1");

    private static final int MAX_LENGTH = 300;
    private static final int MAX_PAIRED = 3;
    private static final int REGEX_SAMPLES = 12;

    private TextValues() {}

    /** Returns the constants, or texts that match them if the expression uses them as patterns. */
    static Stream<String> exact(ValueHint hint) {
        if (hint.uses("~", "~*", "!~", "!~*", "similar", "regexp_like", "regexp_match", "regexp_replace")) {
            Random random = new Random(1);
            return hint.leading().stream()
                    .flatMap(pattern -> Stream.generate(() -> RegexSample.of(pattern, random))
                            .limit(REGEX_SAMPLES));
        }
        if (hint.uses("glob")) {
            return hint.constants().stream()
                    .flatMap(pattern -> Stream.of("", "x")
                            .map(rest -> pattern.replace("*", rest).replace('?', 'x')));
        }
        boolean patterns = hint.uses("like", "ilike", "~~", "~~*", "!~~", "!~~*");
        return hint.constants().stream().map(constant -> patterns ? filled(constant, "", "x") : constant);
    }

    static Stream<String> near(ValueHint hint) {
        List<String> near = new ArrayList<>();
        exact(hint).limit(2).forEach(text -> near.add(text.toUpperCase(Locale.ROOT)));
        for (String constant : hint.leading()) {
            String text = filled(constant, "", "_");
            near.addAll(List.of(
                    constant,
                    filled(constant, "x", "x"),
                    filled(constant, "1", "1"),
                    filled(constant, "100", "0"),
                    filled(constant, "z", "_"),
                    text.toUpperCase(Locale.ROOT),
                    text.toLowerCase(Locale.ROOT),
                    text + " ",
                    " " + text,
                    text + "x",
                    text + "\u00e9",
                    "x" + text,
                    text.isEmpty() ? "" : text.substring(0, text.offsetByCodePoints(text.length(), -1))));
        }
        hint.numbers()
                .forEach(number -> Stream.of(number.add(BigDecimal.ONE), number.subtract(BigDecimal.ONE))
                        .forEach(neighbour -> near.add(NumberValues.text(neighbour))));
        if (hint.uses("length", "char_length", "octet_length", "substring", "substr", "left", "right")) {
            for (int count : hint.counts(MAX_LENGTH)) {
                String shorter = "x".repeat(Math.max(0, count - 1));
                near.addAll(List.of(
                        shorter,
                        shorter + "x",
                        shorter + "y",
                        shorter + "Z",
                        shorter + "xx",
                        shorter + "x ",
                        " x" + shorter,
                        shorter + "\u00e9"));
                hint.leading().forEach(constant -> near.add(shorter + constant));
            }
        }
        if (hint.uses("replace", "translate", "trim", "btrim", "ltrim", "rtrim", "split_part", "position", "strpos")) {
            // One constant is looked for in, or taken out of, a text that another describes.
            List<String> few = hint.leading().stream().limit(MAX_PAIRED).toList();
            few.forEach(one ->
                    few.forEach(other -> near.addAll(List.of(one + other, one + one + other, one + other + other))));
        }
        return near.stream();
    }

    /** Texts that may satisfy several patterns at once. */
    static Stream<String> combined(List<ValueHint> hints) {
        List<String> parts = hints.stream()
                .filter(hint -> hint.uses("like", "ilike", "~~", "~~*"))
                .flatMap(hint -> exact(hint).limit(1))
                .distinct()
                .toList();
        List<String> few = parts.subList(0, Math.min(MAX_PAIRED, parts.size()));
        return Stream.concat(Stream.of(parts), Lists.cartesianProduct(few, few).stream())
                .map(order -> String.join(" ", order));
    }

    private static String filled(String pattern, String anyText, String anyCharacter) {
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < pattern.length(); index++) {
            char character = pattern.charAt(index);
            if (character == '\\' && index + 1 < pattern.length()) {
                text.append(pattern.charAt(++index));
            } else {
                text.append(character == '%' ? anyText : character == '_' ? anyCharacter : String.valueOf(character));
            }
        }
        return text.toString();
    }
}
