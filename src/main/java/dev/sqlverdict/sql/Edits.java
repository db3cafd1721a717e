package dev.sqlverdict.sql;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Replacements in a text, given in any order. Of two that overlap, the one that starts first holds. */
public final class Edits {
    private record Edit(int end, String replacement) {}

    private final String text;
    private final NavigableMap<Integer, Edit> edits = new TreeMap<>();

    public Edits(String text) {
        this.text = text;
    }

    public void replace(Token token, String replacement) {
        replace(token.start(), token.end(), replacement);
    }

    public void replace(int start, int end, String replacement) {
        edits.put(start, new Edit(end, replacement));
    }

    public String result() {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (Map.Entry<Integer, Edit> edit : edits.entrySet()) {
            if (edit.getKey() >= copied) {
                result.append(text, copied, edit.getKey())
                        .append(edit.getValue().replacement());
                copied = edit.getValue().end();
            }
        }
        return result.append(text, copied, text.length()).toString();
    }
}
