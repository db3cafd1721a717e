package dev.sqlverdict.cli;

import static java.util.Objects.requireNonNull;

import dev.sqlverdict.app.Workloads;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.sql.TextFile;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Judge a proposal change by change, and say which parts to keep.",
        footer = {
            "",
            "Example:",
            "  sqlverdict verify --db postgresql://reader@db/shop --data real --proposal idea.sql queries.sql"
        })
final class VerifyCommand extends SourceCommand {
    @Option(
            names = "--proposal",
            paramLabel = "PROPOSAL.sql",
            order = 10,
            required = true,
            description = "Indexes, rewrites and settings to judge.")
    private @Nullable Path proposal;

    @Parameters(paramLabel = "QUERIES.sql", description = "The workload.")
    private @Nullable Path file;

    @Override
    Report run(Progress progress) {
        offerRungs();
        return sqlVerdict(progress)
                .verify(Workloads.file(requireNonNull(file), target()), TextFile.read(requireNonNull(proposal)));
    }

    @Override
    List<Path> inputs() {
        return List.of(requireNonNull(file), requireNonNull(proposal));
    }
}
