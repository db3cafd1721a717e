package dev.sqlverdict.engine;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sqlverdict.catalog.Activity;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.evidence.Build;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Migration;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Optional;

/** A disposable database, with all that differs between engines. It lasts as long as its source stays open. */
public interface Copy extends AutoCloseable {
    /** As it was when the copy was made. */
    Catalog catalog();

    /** The statements that make the user's own functions and procedures; several for an overloaded name. */
    default ListMultimap<Name, String> routines() {
        return ImmutableListMultimap.of();
    }

    /** Each way in which the copy differs from its source, as a sentence. */
    List<String> mismatches();

    /** Why a statement that was asked for cannot be judged here, such as an object that cannot be copied. */
    Optional<String> obstacle(String statement);

    /** Whether the plan calls a routine of the user's or sets off triggers or foreign-key lookups, whose work it does not show. */
    boolean callsRoutine(Plan plan);

    /** The source's counters when the copy was made. */
    Activity activity();

    /** Why times taken here do not hold for the source, as a phrase with what would prove them; the plan is the call's baseline. */
    default Optional<String> doubt(Call call, Plan plan) {
        return Optional.empty();
    }

    /** Whether its profiles count steps, which then decide in place of times. Its runner's limits on a profile are in steps too. */
    default boolean countsSteps() {
        return false;
    }

    Runner runner();

    Stage stage();

    /** Plans without building. */
    default Twin twin() {
        return Twin.NONE;
    }

    default FullSize fullSize() {
        return FullSize.SAME;
    }

    /** As {@link Stage#build}, with the size that the change would have on the source. */
    default Build build(Change.Ddl change) {
        Build build = stage().build(change);
        return change.target()
                .filter(table -> change instanceof Change.AddIndex || change instanceof Change.DropIndex)
                .map(table -> new Build(fullSize().bytes(table, build.bytes()), build.millis()))
                .orElse(build);
    }

    /** Of a table with its indexes, on the source. */
    default long totalBytes(Name table) {
        return fullSize().bytes(table, catalog().totalBytes(table));
    }

    Guard guard();

    Deployment deployment();

    /** Made on first use. */
    Scratch scratch();

    ParameterReader parameters();

    /** The settings under which a statement gets the one plan that a prepared statement keeps for all values; none if there is no such plan. */
    List<Change.Setting> genericPlan(String statement);

    /** Whether the source takes that plan whatever it costs. */
    default boolean forcesGenericPlans() {
        return false;
    }

    AccessReader accesses();

    IndexKinds indexKinds();

    IndexProbe indexProbe();

    KeyChecks keyChecks();

    WriteMeter writeMeter();

    Diagnostics diagnostics();

    /** Runs a migration, without an administrator's rights. The copy in the result takes this one's place. */
    default Migrated migrate(Migration migration, List<String> workload, boolean realRows) {
        throw new Failure(
                "a migration can be judged only in a copy of a PostgreSQL database, script or snapshot, and not in place");
    }

    @Override
    void close();
}
