package dev.sqlverdict.propose.model;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sqlverdict.failure.Failure;

/** No reply came. The message says why, as a phrase for the report. */
public final class NoReply extends Failure {
    private static final long serialVersionUID = 1;
    private static final int MAX_QUOTED = 300;

    /** Says what the failure means for later requests. */
    public enum Reach {
        /** Only this prompt is at fault, so the next request may well work. */
        THIS_PROMPT,
        /** The next request may work, but none is sent after several such failures in a row. */
        TRANSIENT,
        /** No further request is sent. */
        PERMANENT
    }

    private final Reach reach;

    public NoReply(Reach reach, String why) {
        super(why);
        this.reach = reach;
    }

    /** Appends the endpoint's or agent's own message, cut to one short line. */
    public NoReply(Reach reach, String why, String message) {
        this(reach, message.isBlank() ? why : why + ": " + inOneLine(message));
    }

    Reach reach() {
        return reach;
    }

    static String inOneLine(String message) {
        CharMatcher spacing = CharMatcher.whitespace().or(CharMatcher.javaIsoControl());
        return Ascii.truncate(spacing.trimAndCollapseFrom(message, ' '), MAX_QUOTED, "...");
    }
}
