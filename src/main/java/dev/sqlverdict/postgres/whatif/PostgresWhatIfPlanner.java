package dev.sqlverdict.postgres.whatif;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.ChangeStage;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.engine.WhatIfPlanner;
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
public final class PostgresWhatIfPlanner implements WhatIfPlanner, AutoCloseable {
    private final Session administrator;
    private final StatementRunner runner;
    private final ChangeStage stage;
    private final Predicate<Plan> hidesWork;
    private final HypotheticalIndexes hypotheticals;

    /** Does no database work. The caller remains responsible for closing the administrator's session. */
    public PostgresWhatIfPlanner(
            Session administrator,
            Login owner,
            Catalog catalog,
            StatementRunner runner,
            ChangeStage stage,
            Predicate<Plan> hidesWork) {
        this.administrator = administrator;
        this.runner = runner;
        this.stage = stage;
        this.hidesWork = hidesWork;
        hypotheticals = new HypotheticalIndexes(owner, administrator, catalog);
    }

    @Override
    public Optional<WhatIfPlan> plan(
            Call call, Collection<? extends Change.Ddl> built, Collection<Change.AddIndex> unbuilt) {
        if (unbuilt.stream().noneMatch(hypotheticals::isWorthwhile)) {
            return Optional.empty();
        }
        stage.putInForce(built);
        try {
            // Planning first also lets the runner do any pending vacuum before a hypothetical index is attached.
            if (hidesWork.test(runner.plan(call))) {
                return Optional.empty();
            }
            List<HypotheticalIndex> all = unbuilt.stream()
                    .flatMap(index -> hypotheticals.of(index).stream())
                    .distinct()
                    .toList();
            Plan plan = plan(call, all, IndexSizeEstimate::likelyPages);
            // An index may help only with another small one, or lose narrowly, so also plan at the least sizes.
            Supplier<Plan> allSmall = Suppliers.memoize(() -> plan(call, all, IndexSizeEstimate::leastPages));
            return Optional.of(new WhatIfPlan(
                    plan,
                    unbuilt.stream()
                            .filter(index -> !reads(plan, index) && !reads(allSmall.get(), index))
                            .filter(index -> unbuilt.size() == 1
                                    || !reads(
                                            plan(call, hypotheticals.of(index), IndexSizeEstimate::leastPages), index))
                            .collect(toImmutableSet()),
                    Maps.toMap(
                            unbuilt,
                            index -> hypotheticals.of(index).stream()
                                    .mapToLong(HypotheticalIndex::likelyBytes)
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
        return hypotheticals.of(index).stream().map(HypotheticalIndex::name).anyMatch(names::contains);
    }

    private Plan plan(Call call, List<HypotheticalIndex> attached, ToLongFunction<IndexSizeEstimate> pages) {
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
    private void detach(List<HypotheticalIndex> attached) {
        try {
            administrator.execute(
                    attached.stream().map(HypotheticalIndex::detach).collect(joining()));
        } catch (StatementFailure failure) {
            throw new Failure("cannot restore the sandbox: " + failure.getMessage(), failure);
        }
    }
}
