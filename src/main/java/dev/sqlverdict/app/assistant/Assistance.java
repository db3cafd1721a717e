package dev.sqlverdict.app.assistant;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.privacy.Gate;
import dev.sqlverdict.privacy.select.Withheld;
import dev.sqlverdict.sandbox.Rung;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Implements the tools that an assistant can call. It is thread-safe. Pass any exception that a method throws through
 * {@link #explain} before an assistant sees it.
 */
public final class Assistance implements AutoCloseable {
    private static final int JOBS_KEPT = 500;

    private final Roster roster;
    private final Consumer<String> log;
    private final Cache<String, Job> jobs =
            CacheBuilder.newBuilder().maximumSize(JOBS_KEPT).build();
    private final AtomicLong jobCount = new AtomicLong();

    /**
     * @param log takes lines for the owner's eyes, which may hold names and values
     * @throws Failure if the offer's target asks for more than its source allows
     */
    public Assistance(Offer offer, Consumer<String> log) {
        this.log = log;
        roster = new Roster(offer, log);
    }

    public Answer sources(Caller caller) {
        List<Answer> sources = roster.sources().stream()
                .map(OfferedSource::grant)
                .map(grant -> new Answer()
                        .putTrusted("source", grant.id())
                        .putTrusted("label", Objects.requireNonNullElse(grant.name(), "the server's own source"))
                        .put("most_data", grant.rung())
                        .put("masked", !grant.open()))
                .toList();
        List<Answer> tasks = roster.live(caller.session()).stream()
                .map(task ->
                        about(task).putTrusted("source", task.source().grant().id()))
                .toList();
        return new Answer().put("sources", sources).put("open_tasks", tasks);
    }

    public Answer slowQueries(Caller caller, String sourceId, int offset) {
        OfferedSource source = roster.source(sourceId);
        return start(caller, source, source.worker(), new Answer(), () -> source.slowQueries(offset));
    }

    /** Describes the named objects of a source, or lists all its objects if no name is given. */
    public Answer describeSource(Caller caller, String sourceId, List<String> names, int offset) {
        OfferedSource source = roster.source(sourceId);
        return start(
                caller,
                source,
                source.worker(),
                new Answer(),
                () -> source.readStructure(source.worker()).answer(names, offset));
    }

    /** Works like {@link #describeSource} on a task's sandbox, and adds sizes and statistics. */
    public Answer describeTask(Caller caller, String taskId, List<String> names, int offset) {
        return roster.task(caller.session(), taskId).sandbox().objects().answer(names, offset);
    }

    /** Starts a task. If the rung is null, the task gets the highest rung that the owner allows. */
    public Answer startTask(Caller caller, String sourceId, Subject subject, @Nullable Rung rung) {
        AssistedTask task = roster.add(caller.session(), roster.source(sourceId), rung);
        return start(caller, task, () -> task.open(subject));
    }

    public Answer baseline(Caller caller, String taskId) {
        return work(caller, taskId, Sandbox::measureBaseline);
    }

    public Answer storeScript(Caller caller, String taskId, String script) {
        return roster.task(caller.session(), taskId).sandbox().store(script);
    }

    public Answer runScript(Caller caller, String taskId, String sha256) {
        return work(caller, taskId, sandbox -> sandbox.run(sha256));
    }

    public Answer select(Caller caller, String taskId, String sql) {
        return work(caller, taskId, sandbox -> sandbox.select(sql));
    }

    public Answer tune(Caller caller, String taskId, Duration time) {
        return work(caller, taskId, sandbox -> sandbox.tune(time));
    }

    /** Returns a task's report, even after the task has ended. */
    public Answer report(Caller caller, String taskId) {
        return roster.task(caller.session(), taskId).report();
    }

    /** Ends a task after its queued work is done. */
    public Answer finish(Caller caller, String taskId) {
        AssistedTask task = roster.task(caller.session(), taskId);
        return task.isLive() ? start(caller, task, () -> task.finish(AssistedTask.State.FINISHED)) : task.report();
    }

    /** Ends a task at once, and returns when its sandbox is gone. */
    public Answer cancel(Caller caller, String taskId) {
        AssistedTask task = roster.task(caller.session(), taskId);
        task.cancel(AssistedTask.State.CANCELLED);
        return task.report();
    }

    public Answer poll(Caller caller, String jobId) {
        Job job = jobs.getIfPresent(jobId);
        if (job == null || !job.session().equals(caller.session())) {
            throw new Declined("this connection has no such job");
        }
        roster.requirePermission(job.source());
        job.worker().resetIdleTime();
        return await(caller, job);
    }

    /** Ends the connection's tasks, and returns once their sandboxes are gone. */
    public void disconnect(String session) {
        roster.live(session).forEach(task -> task.end(AssistedTask.State.DISCONNECTED));
    }

    /** Says why a call failed without revealing anything of a source. The full cause goes to the log. */
    public String explain(RuntimeException failure) {
        if (failure instanceof Declined declined) {
            return declined.getMessage();
        } else if (failure instanceof Withheld withheld) {
            return withheld.reason().text();
        } else if (failure instanceof CancellationException) {
            return "the task has ended, and its sandbox is gone";
        }
        log.accept(
                failure instanceof Failure known
                        ? known.getMessage()
                        : "an internal error, please report it: " + Throwables.getStackTraceAsString(failure));
        return failure instanceof Refusal || failure instanceof StatementFailure
                ? new Gate(Rung.REAL, false).error(1, failure).text()
                : "the work could not be done; the owner finds the cause in the server's log";
    }

    @Override
    public void close() {
        roster.close();
    }

    private Answer work(Caller caller, String taskId, Function<Sandbox, Answer> work) {
        AssistedTask task = roster.task(caller.session(), taskId);
        task.requireLive();
        return start(caller, task, () -> work.apply(task.sandbox()));
    }

    private Answer start(Caller caller, AssistedTask task, Supplier<Answer> work) {
        return start(caller, task.source(), task.worker(), about(task), work);
    }

    private Answer start(Caller caller, OfferedSource source, Worker worker, Answer about, Supplier<Answer> work) {
        Job job = new Job(
                "job_" + jobCount.incrementAndGet(), caller.session(), source, worker, worker.submit(work), about);
        jobs.put(job.id(), job);
        return await(caller, job);
    }

    /** Waits for a job, then checks the permission again: the owner may have changed it during the wait. */
    private Answer await(Caller caller, Job job) {
        Answer answer = job.await(caller);
        roster.requirePermission(job.source());
        return answer;
    }

    private static Answer about(AssistedTask task) {
        return new Answer().putTrusted("task", task.id());
    }
}
