package dev.sqlverdict.postgres.twin;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.Stage;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.engine.Twin;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Name;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Gets what-if plans by attaching hypothetical indexes to the sandbox's own tables, so its statistics, partitions,
 * policies and built changes count as usual. It needs the server's files, and is not thread-safe.
 */
public final class PostgresTwin implements Twin, AutoCloseable {
    private final Session administrator;
    private final Runner runner;
    private final Stage stage;
    private final Predicate<Plan> hidesWork;
    private final Sketches hypotheticals;

    /** Does no database work. The caller remains responsible for closing the administrator's session. */
    public PostgresTwin(
            Session administrator,
            Login owner,
            Catalog catalog,
            Runner runner,
            Stage stage,
            Predicate<Plan> hidesWork) {
        this.administrator = administrator;
        this.runner = runner;
        this.stage = stage;
        this.hidesWork = hidesWork;
        hypotheticals = new Sketches(owner, administrator, catalog);
    }

    @Override
    public Optional<Forecast> forecast(
            Call call, Collection<? extends Change.Ddl> built, Collection<Change.AddIndex> unbuilt) {
        if (unbuilt.stream().noneMatch(hypotheticals::isWorthwhile)) {
            return Optional.empty();
        }
        stage.show(built);
        try {
            // Planning first also lets the runner do any pending vacuum before a hypothetical index is attached.
            if (hidesWork.test(runner.plan(call))) {
                return Optional.empty();
            }
            List<Sketch> all = unbuilt.stream()
                    .flatMap(index -> hypotheticals.of(index).stream())
                    .distinct()
                    .toList();
            Plan plan = plan(call, all, Extent::likelyPages);
            // An index may help only with another small one, or lose narrowly, so also plan at the least sizes.
            Supplier<Plan> allSmall = Suppliers.memoize(() -> plan(call, all, Extent::leastPages));
            return Optional.of(new Forecast(
                    plan,
                    unbuilt.stream()
                            .filter(index -> !reads(plan, index) && !reads(allSmall.get(), index))
                            .filter(index -> unbuilt.size() == 1
                                    || !reads(plan(call, hypotheticals.of(index), Extent::leastPages), index))
                            .collect(toImmutableSet()),
                    Maps.toMap(
                            unbuilt,
                            index -> hypotheticals.of(index).stream()
                                    .mapToLong(Sketch::likelyBytes)
                                    .sum())));
        } catch (StatementFailure failure) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        hypotheticals.close();
    }

    private boolean reads(Plan plan, Change.AddIndex index) {
        Set<String> names = plan.indexes().stream().map(Name::name).collect(toImmutableSet());
        return hypotheticals.of(index).stream().map(Sketch::name).anyMatch(names::contains);
    }

    private Plan plan(Call call, List<Sketch> attached, ToLongFunction<Extent> pages) {
        try {
            administrator.execute(attached.stream()
                    .map(hypothetical -> hypothetical.attach(pages.applyAsLong(hypothetical.extent())))
                    .collect(joining()));
            return runner.plan(call);
        } finally {
            detach(attached);
        }
    }

    /** An index that stayed attached would give wrong rows, so a failure here must not pass for a statement's error. */
    private void detach(List<Sketch> attached) {
        try {
            administrator.execute(attached.stream().map(Sketch::detach).collect(joining()));
        } catch (StatementFailure failure) {
            throw new Failure("cannot restore the sandbox: " + failure.getMessage(), failure);
        }
    }
}
