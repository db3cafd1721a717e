package dev.sqlverdict.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.report.TextTable;
import java.io.PrintWriter;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows progress on standard error: a bar at a terminal, and elsewhere one line for each phase. */
final class ProgressDisplay implements Progress, AutoCloseable {
    private static final int ITEM_WIDTH = 28;

    private final PrintWriter errors;
    private final boolean terminal = Terminal.isPresent();

    private String shown = "";
    private @Nullable ProgressBar bar;

    ProgressDisplay(PrintWriter errors) {
        this.errors = errors;
    }

    @Override
    public synchronized void report(String phase, long done, long total, String item) {
        if (!phase.equals(shown)) {
            close();
            shown = phase;
            String title = Ascii.toUpperCase(phase.substring(0, 1)) + phase.substring(1);
            if (terminal) {
                bar = new ProgressBarBuilder()
                        .setTaskName(title)
                        .setInitialMax(total)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(250)
                        .continuousUpdate()
                        .hideEta()
                        .clearDisplayOnFinish()
                        .build();
            } else {
                errors.println(title + "...");
            }
        }
        if (bar != null) {
            bar.maxHint(total)
                    .stepTo(done)
                    .setExtraMessage(Strings.padEnd(
                            Ascii.truncate(TextTable.oneLine(item), ITEM_WIDTH, "..."), ITEM_WIDTH, ' '));
        }
    }

    @Override
    public synchronized void warn(String message) {
        close();
        errors.println("sqlverdict: " + message);
    }

    @Override
    public synchronized void close() {
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
