package dev.sqlverdict.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.ProposalFile;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The folder that receives a task's files. */
public final class ReportFolder {
    private final Path folder;

    private ReportFolder(Path folder) {
        this.folder = folder;
    }

    /** Makes sure that files can be written, before the work whose result they hold. */
    public static ReportFolder prepare(Path folder) {
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(folder), "probe", ""));
            return new ReportFolder(folder);
        } catch (IOException exception) {
            throw unwritable(folder, exception);
        }
    }

    /** Whether writing would replace the file. */
    public boolean wouldReplace(Path file) {
        try {
            for (String name : List.of("proposal.sql", "apply.sql", "undo.sql", "report.json")) {
                if (Files.exists(file)
                        && Files.exists(folder.resolve(name))
                        && Files.isSameFile(folder.resolve(name), file)) {
                    return true;
                }
            }
            return false;
        } catch (IOException exception) {
            throw unwritable(folder, exception);
        }
    }

    public void write(Report report) {
        try {
            if (!report.command().equals("compare")) {
                Map<Change, Advice> advice = Maps.uniqueIndex(report.advice(), Advice::change);
                Files.writeString(
                        folder.resolve("proposal.sql"),
                        ProposalFile.write(
                                report.proposal(),
                                change -> requireNonNull(advice.get(change)).inWords()));
                Files.writeString(folder.resolve("apply.sql"), report.applyScript());
                Files.writeString(folder.resolve("undo.sql"), report.undoScript());
            }
            JsonReport.write(report, folder.resolve("report.json"));
        } catch (IOException exception) {
            throw unwritable(folder, exception);
        }
    }

    private static Failure unwritable(Path folder, IOException exception) {
        String cause = exception instanceof FileAlreadyExistsException
                ? "it is a file, not a folder"
                : exception instanceof AccessDeniedException ? "permission denied" : exception.getMessage();
        return new Failure("cannot write to " + folder + ": " + cause, exception);
    }
}
