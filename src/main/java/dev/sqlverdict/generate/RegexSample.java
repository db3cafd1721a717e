package dev.sqlverdict.generate;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Writes a text that a regular expression probably matches. It never fails, as the database checks the text. */
final class RegexSample {
    private static final Pattern ONE_CHARACTER =
            Pattern.compile("\\[\\^?]?(?:\\[:\\w+:]|\\\\.|[^]])*+]|\\\\.|.", Pattern.DOTALL);
    private static final Pattern REPEAT = Pattern.compile("(?:\\{(\\d{1,2})(?:,\\d*)?}|[*+?])\\??");
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\w)(\\w+):]");
    private static final String ALPHABET = "abcdefxyzABCDEFXYZ0123456789 .-_@+/:#";
    private static final int MAX_LENGTH = 300;

    private final String pattern;
    private final Random random;
    private int position;

    private RegexSample(String pattern, Random random) {
        this.pattern = pattern;
        this.random = random;
    }

    static String of(String pattern, Random random) {
        return new RegexSample(Ascii.truncate(pattern, MAX_LENGTH, ""), random).alternatives();
    }

    private String alternatives() {
        List<String> choices = new ArrayList<>();
        do {
            StringBuilder text = new StringBuilder();
            while (position < pattern.length() && "|)".indexOf(pattern.charAt(position)) < 0) {
                text.append(repeated(atom()));
            }
            choices.add(Ascii.truncate(text, MAX_LENGTH, ""));
        } while (pattern.startsWith("|", position++));
        return choices.get(random.nextInt(choices.size()));
    }

    private String atom() {
        if (pattern.startsWith("(", position)) {
            position += pattern.startsWith("(?:", position) ? 3 : 1;
            return alternatives();
        }
        String atom = take(ONE_CHARACTER).orElseThrow().group();
        return atom.length() > 1 || atom.equals(".")
                ? member(atom)
                : CharMatcher.anyOf("^$").removeFrom(atom);
    }

    private String repeated(String text) {
        return take(REPEAT)
                .map(repeat -> text.repeat(
                        repeat.group(1) != null
                                ? Integer.parseInt(repeat.group(1))
                                : random.nextInt(2) + (repeat.group().startsWith("+") ? 1 : 0)))
                .orElse(text);
    }

    private String member(String characterClass) {
        try {
            String members = Pattern.compile(POSIX_CLASS
                            .matcher(characterClass)
                            .replaceAll(name -> "\\\\p{" + Ascii.toUpperCase(name.group(1)) + name.group(2) + "}"))
                    .matcher(ALPHABET + characterClass.charAt(Math.min(1, characterClass.length() - 1)))
                    .results()
                    .map(match -> match.group())
                    .collect(joining());
            return members.isEmpty() ? "" : String.valueOf(members.charAt(random.nextInt(members.length())));
        } catch (PatternSyntaxException unknownToJava) {
            return "";
        }
    }

    private Optional<Matcher> take(Pattern expected) {
        Matcher matcher = expected.matcher(pattern).region(Math.min(position, pattern.length()), pattern.length());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        position = matcher.end();
        return Optional.of(matcher);
    }
}
