package dev.sqlverdict.app.assistant;

import dev.sqlverdict.app.Target;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.workload.Workload;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the owner offers to assistants on the command line, in addition to the saved sources.
 *
 * @param target the command line's source, and the options for all sources; its rung, if given, limits them all
 * @param workload the slow queries of the target's source; if null, they are read from pg_stat_statements
 * @param out the folder for scripts and reports
 * @param idle how long a sandbox is kept after its task's last call
 */
public record AssistantOffer(Target target, @Nullable Workload workload, Path out, Duration idle) {
    public AssistantOffer {
        if (target.place().inPlace()) {
            throw new Failure("an assistant never works in place");
        }
    }
}
