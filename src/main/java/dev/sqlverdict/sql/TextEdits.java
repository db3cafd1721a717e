package dev.sqlverdict.sql;

import dev.sqlverdict.sql.lex.Token;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Collects replacements in a text, in any order. If two overlap, the one that starts first is applied. */
public final class TextEdits {
    private record Edit(int end, String replacement) {}

    private final String text;
    private final NavigableMap<Integer, Edit> edits = new TreeMap<>();

    public TextEdits(String text) {
        this.text = text;
    }

    public void replace(Token token, String replacement) {
        replace(token.start(), token.end(), replacement);
    }

    public void replace(int start, int end, String replacement) {
        edits.put(start, new Edit(end, replacement));
    }

    /** Adds a space on each side where the replacement would run into a word, as in {@code LIKE'a'AND}. */
    public void replaceApart(int start, int end, String replacement) {
        replace(start, end, spaceIfWord(start - 1) + replacement + spaceIfWord(end));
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

    private String spaceIfWord(int index) {
        return index >= 0 && index < text.length() && Character.isJavaIdentifierPart(text.charAt(index)) ? " " : "";
    }
}
