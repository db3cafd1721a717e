package dev.sqlverdict.postgres.log;

import java.io.IOException;
import java.util.function.Consumer;

/** One of the server's log destinations. */
interface LogFormat {
    /** Whether a file that starts with the text is of this format. */
    boolean recognizes(String start);

    void read(LogLines lines, Consumer<LogMessage> messages) throws IOException;
}
