package dev.sqlverdict.proposal;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A part of a migration file that runs as a unit. Its directives are read line by line, as Liquibase does.
 *
 * @param id {@code author:id}; empty for the text before the first changeset, such as a whole Flyway file
 * @param line where its text starts
 * @param attributes by their names in lower case
 */
record Changeset(String id, int line, Map<String, String> attributes, List<String> lines) {
    private static final Pattern START = comment("changeset\\s+(\"[^\"]+\"|[^:\\s]+)\\s*:\\s*(\"[^\"]+\"|\\S+)(.*)");
    private static final Pattern IGNORE = comment("ignoreLines:\\s*(start|end|\\d{1,9})\\s*");
    private static final Pattern PROPERTY = comment("property\\s(.*)");

    private static final Pattern ATTRIBUTE =
            Pattern.compile("\\b(\\w++)[:=]\\s*+(?:\"([^\"]*+)\"|(\\S++))", Pattern.UNICODE_CHARACTER_CLASS);

    /** @param properties receives the properties that the file defines; existing entries are kept */
    static List<Changeset> split(String text, Map<String, String> properties, String dbms) {
        List<Changeset> changesets = new ArrayList<>(List.of(new Changeset("", 1, Map.of(), new ArrayList<>())));
        List<String> lines = UpSection.lines(text);
        int ignored = 0;
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            Matcher start = START.matcher(line);
            Matcher ignore = IGNORE.matcher(line);
            Matcher property = PROPERTY.matcher(line);
            if (ignore.matches()) {
                ignored = Ascii.equalsIgnoreCase(ignore.group(1), "start")
                        ? Integer.MAX_VALUE
                        : Objects.requireNonNullElse(Ints.tryParse(ignore.group(1)), 0);
            } else if (ignored > 0) {
                ignored--;
                line = "";
            } else if (start.matches()) {
                String id = (start.group(1) + ":" + start.group(2)).replace("\"", "");
                changesets.add(new Changeset(id, index + 1, attributes(start.group(3)), new ArrayList<>()));
            } else if (property.matches()) {
                Map<String, String> attributes = attributes(property.group(1));
                if (appliesTo(attributes, dbms) && attributes.containsKey("name")) {
                    properties.putIfAbsent(attributes.get("name"), attributes.getOrDefault("value", ""));
                }
            }
            changesets.get(changesets.size() - 1).add(line);
        }
        return changesets;
    }

    boolean runsOn(String dbms) {
        return appliesTo(attributes, dbms) && !says("ignore", "true");
    }

    boolean mayFail() {
        return says("failonerror", "false");
    }

    /** Whether the tool runs it only under a condition that is not checked here. */
    boolean isConditional() {
        return Stream.of("context", "contextfilter", "labels").anyMatch(attributes::containsKey)
                || lines.stream().anyMatch(comment("precondition-.*").asMatchPredicate());
    }

    private boolean says(String attribute, String value) {
        return Ascii.equalsIgnoreCase(attributes.getOrDefault(attribute, ""), value);
    }

    /** Adds a line, turning a custom delimiter into a semicolon. Liquibase's pattern is matched as plain text. */
    private void add(String line) {
        String delimiter =
                attributes.getOrDefault("enddelimiter", "").replace("\\n", "").replace("\\", "");
        String code = line.stripTrailing();
        int end = code.length() - delimiter.length();
        boolean ends = !delimiter.isEmpty()
                && !code.stripLeading().startsWith("--")
                && code.regionMatches(true, end, delimiter, 0, delimiter.length())
                && (end == 0 || !(delimiter.equals("/") || Character.isLetter(delimiter.charAt(0))));
        lines.add(ends ? code.substring(0, end) + ";" : line);
    }

    private static boolean appliesTo(Map<String, String> attributes, String dbms) {
        List<String> listed =
                Splitter.on(',').trimResults().splitToList(Ascii.toLowerCase(attributes.getOrDefault("dbms", "all")));
        return !listed.contains("!" + dbms)
                && (listed.contains("all")
                        || listed.contains(dbms)
                        || listed.stream().allMatch(name -> name.startsWith("!")));
    }

    private static Map<String, String> attributes(String text) {
        Map<String, String> attributes = new HashMap<>();
        for (Matcher found = ATTRIBUTE.matcher(text); found.find(); ) {
            attributes.put(
                    Ascii.toLowerCase(found.group(1)), Objects.requireNonNullElse(found.group(2), found.group(3)));
        }
        return attributes;
    }

    private static Pattern comment(String content) {
        return Pattern.compile("\\h*+--\\h*+" + content, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS);
    }
}
