package dev.sqlverdict.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.engine.SandboxRequest;
import dev.sqlverdict.engine.Source;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.JudgedProposal;
import dev.sqlverdict.evidence.StatementTiming;
import dev.sqlverdict.evidence.Trial;
import dev.sqlverdict.evidence.Verdict.Kind;
import dev.sqlverdict.postgres.PostgresSource;
import dev.sqlverdict.postgres.connect.DatabaseAddress;
import dev.sqlverdict.postgres.server.ServerProvider;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.propose.rewrite.RewriteProposer;
import dev.sqlverdict.sandbox.StateDirectory;
import dev.sqlverdict.sql.TextFile;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.verify.result.ResultComparer;
import dev.sqlverdict.verify.witness.WitnessSearch;
import dev.sqlverdict.verify.writes.LegalWrites;
import dev.sqlverdict.workload.QueryFile;
import dev.sqlverdict.workload.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Measures what rewrites alone gain, in a copy with the real rows. Each rewrite is timed once, and those that gain are judged,
 * fastest first, until one is accepted.
 *
 * <p>Arguments: URL QUERIES.sql [NAME...]. {@code -Dtimeout=} gives the seconds that one run may take.
 */
public final class RewriteBenchmark {
    private static final Duration TIMEOUT = Duration.ofSeconds(Long.getLong("timeout", 4));
    private static final double LEAST_GAIN = 1.3;

    private final Verifier verifier;
    private int faults;

    private RewriteBenchmark(Sandbox sandbox, Path folder) {
        verifier = new Verifier(
                sandbox,
                new ResultComparer(folder),
                (original, rewritten) ->
                        new WitnessSearch(sandbox.scratch(), sandbox.catalog()).compare(original, rewritten),
                new LegalWrites(sandbox.catalog(), sandbox.indexProbe(), true),
                statement -> List.of(),
                TIMEOUT);
    }

    public static void main(String[] arguments) throws IOException {
        List<String> names = Arrays.asList(arguments).subList(2, arguments.length);
        List<Statement> statements = QueryFile.parse(TextFile.read(Path.of(arguments[1]))).statements().stream()
                .filter(statement -> names.isEmpty() || names.contains(statement.name()))
                .toList();
        Stopwatch clock = Stopwatch.createStarted();
        Path folder = Files.createTempDirectory(
                "benchmark", PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx--x--x")));
        SandboxRequest request = new SandboxRequest(
                Lists.transform(statements, Statement::sql), new SandboxContents.Real(1), folder, null, List.of());
        try (Source source = PostgresSource.at(
                        DatabaseAddress.parse(arguments[0], System.getenv()),
                        ServerProvider.local(
                                null, StateDirectory.locate(System.getenv()).cache()));
                Sandbox sandbox = source.copy(request, Progress.SILENT)) {
            System.out.println("copied in " + clock);
            RewriteBenchmark benchmark = new RewriteBenchmark(sandbox, folder);
            long doubled = statements.stream()
                    .filter(statement -> benchmark.bestGain(statement) >= 2)
                    .count();
            System.out.printf(
                    "%d of %d gain 2x; %d rewrites failed or were refuted; %s%n",
                    doubled, statements.size(), benchmark.faults, clock);
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private double bestGain(Statement statement) {
        verifier.admit(statement);
        StatementTiming baseline = verifier.measure(statement, Proposal.NONE);
        String outcome = "no rewrite gains";
        double gain = 1;
        for (Proposal proposal : gaining(statement, baseline)) {
            JudgedProposal attempt = verifier.judgeFor(statement, Proposal.NONE, proposal);
            if (attempt.verdict().accepted()) {
                gain = attempt.evidence().trials().stream()
                        .mapToDouble(Trial::speedUp)
                        .min()
                        .orElseThrow();
                outcome = "%.1fx  %s"
                        .formatted(
                                gain,
                                proposal.rewrite(statement.name()).orElseThrow().why());
                break;
            }
            outcome = attempt.verdict().kind().word() + ": " + attempt.verdict().reason();
            if (Set.of(Kind.REFUSED, Kind.FAILED, Kind.DIFFERENT_RESULTS)
                    .contains(attempt.verdict().kind())) {
                fault(statement, proposal, outcome);
            }
        }
        System.out.printf("%s  %s  %s%n", statement.name(), baseline.inWords(), outcome);
        return gain;
    }

    private List<Proposal> gaining(Statement statement, StatementTiming baseline) {
        Duration limit = Duration.ofMillis((long) (baseline.millis() / LEAST_GAIN) + 5);
        TuningSubject subject =
                new TuningSubject(statement, verifier.profile(statement, Proposal.NONE), verifier.catalog());
        Map<Proposal, Double> times = new LinkedHashMap<>();
        for (Proposal proposal : new RewriteProposer().propose(subject)) {
            try {
                verifier.build(proposal);
                StatementTiming timing = verifier.measure(statement, proposal, limit);
                if (!timing.timedOut() && timing.millis() * LEAST_GAIN <= baseline.millis()) {
                    times.put(proposal, timing.millis());
                }
            } catch (Refusal | StatementFailure faulty) {
                fault(statement, proposal, faulty.toString());
            }
        }
        return times.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    private void fault(Statement statement, Proposal proposal, String reason) {
        faults++;
        System.out.printf(
                "%s  FAULT  %s%n%s%n",
                statement.name(),
                reason,
                proposal.rewrite(statement.name()).orElseThrow().sql());
    }
}
