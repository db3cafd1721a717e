package dev.sqlverdict.app;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Source;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.proposal.ProposalFile;
import dev.sqlverdict.report.Advice;
import dev.sqlverdict.report.Drop;
import dev.sqlverdict.report.Findings;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.report.ReportFolder;
import dev.sqlverdict.report.Rollout;
import dev.sqlverdict.report.TextReport;
import dev.sqlverdict.sandbox.Home;
import dev.sqlverdict.sandbox.Ledger;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sandbox.SavedSource;
import dev.sqlverdict.sandbox.Task;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.TextFile;
import dev.sqlverdict.tune.Baseline;
import dev.sqlverdict.tune.Deadline;
import dev.sqlverdict.tune.Doubts;
import dev.sqlverdict.tune.Goal;
import dev.sqlverdict.tune.Pairs;
import dev.sqlverdict.tune.Review;
import dev.sqlverdict.tune.Tuner;
import dev.sqlverdict.verify.Refuter;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.verify.result.ResultComparer;
import dev.sqlverdict.verify.witness.WitnessSearch;
import dev.sqlverdict.workload.QueryFile;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Variation;
import dev.sqlverdict.workload.Workload;
import dev.sqlverdict.workload.parameter.GenericPlan;
import dev.sqlverdict.workload.parameter.Variations;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tunes workloads and judges proposals. Each call is one task: it makes a sandbox, works there and destroys it.
 *
 * <p>Each throws {@link Failure} if the input is wrong or the work cannot be done.
 */
public final class SqlVerdict {
    /** The name under which the ledger keeps what a task printed. */
    public static final String TEXT_REPORT = "report.txt";

    /** What a task does once its statements have their baselines. */
    @FunctionalInterface
    private interface Judging {
        Findings run(Copy copy, Verifier verifier);
    }

    private final Target target;
    private final String label;
    private final Supplier<Optional<SavedSource>> saved;
    private final Function<Consumer<@Nullable String>, Source> source;
    private final Progress progress;

    /** Refuses a target that asks for more than its saved source allows. */
    public SqlVerdict(Target target, Progress progress) {
        this(
                Sources.settled(new SavedSources(target.environment()).apply(target)),
                progress,
                new SavedSources(target.environment()));
    }

    private SqlVerdict(Target target, Progress progress, SavedSources sources) {
        this(
                target,
                Sources.label(target),
                () -> sources.find(target.db()),
                placed -> Sources.open(target, placed),
                progress);
    }

    SqlVerdict(
            Target target,
            String label,
            Supplier<Optional<SavedSource>> saved,
            Function<Consumer<@Nullable String>, Source> source,
            Progress progress) {
        this.target = target;
        this.label = label;
        this.saved = saved;
        this.source = source;
        this.progress = progress;
    }

    /** Finds and proves the best advice for the workload. */
    public Report tune(Workload workload, Goal goal) {
        return judge(
                "tune",
                workload,
                List.of(),
                goal.deadline(),
                (copy, verifier) -> new Tuner(copy, verifier, Proposers.rules(copy), goal, progress).tune());
    }

    /** Judges each change of a proposal file. */
    public Report verify(Workload workload, String proposal) {
        List<ProposalFile.Entry> entries = ProposalFile.parse(proposal);
        if (entries.isEmpty()) {
            throw new Failure("the proposal holds no statement");
        }
        List<String> texts = entries.stream().map(ProposalFile.Entry::sql).toList();
        return judge(
                "verify",
                workload,
                texts,
                Deadline.NONE,
                (copy, verifier) -> new Review(copy, verifier, progress).review(entries));
    }

    /** Compares the queries of two files on generated databases and, at the real rung, on the data too. */
    public Report compare(String originalQueries, String rewrittenQueries) {
        Workload originals = QueryFile.parseApart(originalQueries);
        Workload rewrites = QueryFile.parseApart(rewrittenQueries);
        boolean rows = rung() == Rung.REAL;
        return inSandbox(
                "compare",
                originals,
                rewrites.statements().stream().map(Statement::sql).toList(),
                rows ? filling(originals) : new Filling.Empty(),
                (copy, folder) -> new Pairs(
                                copy, refuter(copy), rows ? new ResultComparer(folder) : null, target.timeout())
                        .compare(originals, rewrites, progress));
    }

    /** Writes the source's whole schema and its shape to a file, and returns what that lacks. The workload may be empty. */
    public List<String> snapshot(Workload workload, Path file) {
        if (rung() == Rung.REAL) {
            throw new Failure("a snapshot never holds real rows; use --data shaped or --data synthetic");
        }
        List<String> statements =
                workload.statements().stream().map(Statement::sql).toList();
        return inTask(
                "snapshot",
                (opened, folder) -> opened.snapshot(
                        new CopyRequest(statements, filling(workload), folder, target.role(), workload.searchPath()),
                        file,
                        progress),
                (notes, folder) -> Map.of());
    }

    /** Reads from the source whether each index of a stored report exists, is valid and is being used. */
    public Rollout check(Path report) {
        return Rollout.check(report, () -> {
            try (Source opened = source.apply(server -> {})) {
                return opened.activity();
            }
        });
    }

    private Report judge(
            String command, Workload workload, List<String> otherStatements, Deadline deadline, Judging judging) {
        return inSandbox(command, workload, otherStatements, filling(workload), (copy, folder) -> {
            Verifier verifier = new Verifier(
                    copy,
                    new ResultComparer(folder),
                    refuter(copy),
                    statement -> variations(statement, copy),
                    target.timeout());
            List<Workload.Skipped> skipped = Baseline.take(workload, copy, verifier, deadline, progress);
            return Doubts.apply(judging.run(copy, verifier), copy).with(skipped);
        });
    }

    private Report inSandbox(
            String command,
            Workload workload,
            List<String> otherStatements,
            Filling filling,
            BiFunction<Copy, Path, Findings> work) {
        if (workload.statements().isEmpty() && workload.skipped().isEmpty()) {
            throw new Failure(Stream.concat(Stream.of("the workload holds no query."), workload.remarks().stream())
                    .collect(joining(" ")));
        }
        Stopwatch stopwatch = Stopwatch.createStarted();
        List<String> statements = Stream.concat(
                        workload.statements().stream().map(Statement::sql), otherStatements.stream())
                .toList();
        return inTask(
                command,
                (opened, folder) -> {
                    try (Copy copy = opened.copy(
                            new CopyRequest(statements, filling, folder, target.role(), workload.searchPath()),
                            progress)) {
                        Findings findings = work.apply(copy, folder);
                        List<Change.Ddl> ddl = Advice.proven(findings.advice()).ddl();
                        return new Report(
                                command,
                                opened.label(),
                                rung(),
                                stopwatch.elapsed(),
                                ImmutableList.copyOf(
                                        Iterables.concat(workload.remarks(), copy.mismatches(), findings.notes())),
                                findings.queries(),
                                findings.advice(),
                                findings.parts(),
                                findings.drops(),
                                copy.deployment().apply(ddl)
                                        + Drop.commentedOut(findings.drops(), copy.deployment()::apply),
                                copy.deployment().undo(ddl)
                                        + Drop.commentedOut(findings.drops(), copy.deployment()::undo));
                    }
                },
                SqlVerdict::files);
    }

    /** Every operation that takes data from the source goes through here, where the owner's permission is read again. */
    private <T> T inTask(
            String command, BiFunction<Source, Path, T> work, BiFunction<T, Path, Map<String, String>> files) {
        Optional<SavedSource> permission = saved.get();
        permission.ifPresent(allowed -> allowed.permit(rung()));
        Ledger.Booking booking =
                new Ledger.Booking(command, permission.map(SavedSource::name).orElse(label), rung());
        try (Task task = Task.start(Home.locate(target.environment()), booking)) {
            T result;
            try (Source opened = source.apply(task::place)) {
                result = work.apply(opened, task.folder());
            }
            try {
                task.finish(files.apply(result, task.folder()));
            } catch (Failure failure) {
                progress.warn("the result is not in the ledger: " + failure.getMessage());
            }
            return result;
        }
    }

    private static Map<String, String> files(Report report, Path folder) {
        Map<String, String> files = new TreeMap<>(Map.of(TEXT_REPORT, TextReport.of(report)));
        ReportFolder.prepare(folder, List.of())
                .write(report)
                .forEach(name -> files.put(name, TextFile.read(folder.resolve(name))));
        return files;
    }

    private Rung rung() {
        return Objects.requireNonNullElse(target.rung(), Rung.SYNTHETIC);
    }

    private Filling filling(Workload workload) {
        if (target.sample() < 1 && rung() != Rung.REAL) {
            throw new Failure("--sample takes a part of the real rows, so it needs --data real");
        }
        List<Call> calls = workload.statements().stream()
                .flatMap(statement -> statement.calls(Proposal.NONE).stream())
                .toList();
        return switch (rung()) {
            case SYNTHETIC -> new Filling.Synthetic(calls);
            case SHAPED -> new Filling.Shaped(calls);
            case REAL -> new Filling.Real(target.sample());
        };
    }

    private static Refuter refuter(Copy copy) {
        return (original, rewritten) -> new WitnessSearch(copy.scratch(), copy.catalog()).compare(original, rewritten);
    }

    private static List<Variation> variations(Statement statement, Copy copy) {
        List<Variation> variations =
                new ArrayList<>(new Variations(copy.runner(), copy.accesses(), copy.catalog()).of(statement));
        if (!Placeholders.of(statement.sql()).isEmpty()) {
            variations.add(new GenericPlan(copy.genericPlan(statement.name())));
        }
        return variations;
    }
}
