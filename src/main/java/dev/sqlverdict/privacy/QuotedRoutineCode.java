package dev.sqlverdict.privacy;

import java.util.Optional;

/** The code of a routine, which its definition holds as a string. */
record QuotedRoutineCode(String code) {
    private static final int MAX_DEPTH = 3;

    /**
     * Returns the code if the string at this position holds SQL.
     *
     * @param depth how many bodies enclose the position
     */
    static Optional<QuotedRoutineCode> at(TokenPosition position, int depth) {
        String text = position.token().text();
        if (depth >= MAX_DEPTH || !position.isBody() || !(text.startsWith("$") || text.startsWith("'"))) {
            return Optional.empty();
        }

        return Optional.of(new QuotedRoutineCode(position.token().content()));
    }

    /** Wraps the code in dollar quotes with a tag that is not the user's and does not occur in the code. */
    static String quoted(String code) {
        String quote = "$$";
        for (int count = 1; (code + "$").contains(quote); count++) {
            quote = "$body" + count + "$";
        }
        return quote + code + quote;
    }
}
