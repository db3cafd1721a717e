package dev.sqlverdict.postgres;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.catalog.Activity;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.AccessReader;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Deployment;
import dev.sqlverdict.engine.Diagnostics;
import dev.sqlverdict.engine.FullSize;
import dev.sqlverdict.engine.Guard;
import dev.sqlverdict.engine.IndexKinds;
import dev.sqlverdict.engine.IndexProbe;
import dev.sqlverdict.engine.KeyChecks;
import dev.sqlverdict.engine.Migrated;
import dev.sqlverdict.engine.ParameterReader;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.Scratch;
import dev.sqlverdict.engine.Stage;
import dev.sqlverdict.engine.Twin;
import dev.sqlverdict.engine.WriteMeter;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.postgres.access.PostgresAccessReader;
import dev.sqlverdict.postgres.access.PostgresDiagnostics;
import dev.sqlverdict.postgres.access.PostgresIndexKinds;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Logins;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.Copied;
import dev.sqlverdict.postgres.copy.PinnedClock;
import dev.sqlverdict.postgres.ddl.PostgresDeployment;
import dev.sqlverdict.postgres.ddl.PostgresGuard;
import dev.sqlverdict.postgres.parameter.PostgresParameterReader;
import dev.sqlverdict.postgres.run.PostgresRunner;
import dev.sqlverdict.postgres.run.Routines;
import dev.sqlverdict.postgres.scratch.PostgresIndexProbe;
import dev.sqlverdict.postgres.scratch.PostgresScratch;
import dev.sqlverdict.postgres.script.Migrator;
import dev.sqlverdict.postgres.stage.PostgresStage;
import dev.sqlverdict.postgres.twin.PostgresFullSize;
import dev.sqlverdict.postgres.twin.PostgresTwin;
import dev.sqlverdict.postgres.write.PostgresKeyChecks;
import dev.sqlverdict.postgres.write.PostgresUpkeep;
import dev.sqlverdict.postgres.write.PostgresWriteMeter;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Migration;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL sandbox. It creates and connects the parts that work on it. */
final class PostgresCopy implements Copy {
    private final Copied copied;
    private final Activity activity;
    private final Session administrator;
    private final Session owner;
    private final Catalog catalog;
    private final Set<String> routines;
    private final PostgresRunner runner;
    private final PostgresStage stage;
    private final PostgresKeyChecks keyChecks;
    private final PostgresTwin whatIfPlanner;
    private final FullSize fullSize;
    private final Guard guard;
    private final Deployment deployment;
    private @Nullable Scratch scratch;

    PostgresCopy(Copied copied, Activity activity) {
        this.activity = activity;
        this.copied = copied;
        Logins logins = copied.logins();
        administrator = logins.administrator().open();
        owner = logins.owner().open();
        catalog = CatalogReader.read(owner).withGrants(copied.sourceGrants());
        deployment =
                new PostgresDeployment(catalog, CatalogReader.extensions(administrator), copied.sourceDefinitions());
        routines = Set.copyOf(administrator.query(
                Resource.text(PostgresCopy.class, "reading-routines.sql"), row -> row.getString(1)));
        keyChecks = new PostgresKeyChecks(administrator, catalog, routines);
        runner = new PostgresRunner(
                logins.runner(),
                PinnedClock::pin,
                catalog,
                new PostgresUpkeep(administrator),
                new Routines(logins.administrator()));
        guard = new PostgresGuard(logins, catalog);
        stage = new PostgresStage(logins, catalog, runner::close);
        whatIfPlanner = new PostgresTwin(administrator, logins.owner(), catalog, runner, stage, this::callsRoutine);
        fullSize = copied.scaled()
                .<FullSize>map(scaled -> new PostgresFullSize(scaled, logins, catalog, stage))
                .orElse(FullSize.SAME);
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public ListMultimap<Name, String> routines() {
        return ImmutableListMultimap.copyOf(owner.query(
                Resource.text(PostgresCopy.class, "routine-definitions.sql"),
                row -> Map.entry(
                        new Name(row.getString("schema"), row.getString("name")),
                        row.getString("definition").strip())));
    }

    @Override
    public List<String> mismatches() {
        return copied.mismatches();
    }

    @Override
    public Optional<String> obstacle(String statement) {
        return copied.obstacle(statement);
    }

    @Override
    public boolean callsRoutine(Plan plan) {
        return keyChecks.hidesWork(plan) || namesRoutine(plan);
    }

    private boolean namesRoutine(Plan plan) {
        return !routines.isEmpty()
                && plan.root()
                        .steps()
                        .flatMap(node -> node.details().values().stream().flatMap(List::stream))
                        .anyMatch(this::namesRoutine);
    }

    private boolean namesRoutine(String planDetail) {
        Node tree = SqlParser.statementOrOpaque("SELECT " + planDetail, Dialect.POSTGRESQL)
                .root();
        return References.functions(tree).stream().map(Name::name).anyMatch(routines::contains)
                || !Collections.disjoint(References.possibleNames(tree), routines);
    }

    @Override
    public Activity activity() {
        return activity;
    }

    @Override
    public Optional<String> doubt(Call call, Plan plan) {
        return copied.doubt(call, plan);
    }

    @Override
    public Runner runner() {
        return runner;
    }

    @Override
    public Stage stage() {
        return stage;
    }

    @Override
    public Twin twin() {
        return copied.isPrivate() ? whatIfPlanner : Twin.NONE;
    }

    @Override
    public FullSize fullSize() {
        return fullSize;
    }

    @Override
    public Guard guard() {
        return guard;
    }

    @Override
    public Deployment deployment() {
        return deployment;
    }

    @Override
    public Scratch scratch() {
        if (scratch == null) {
            scratch = new PostgresScratch(copied.emptyTwin(), catalog, copied.capturedAt(), copied.hasFixedZone());
        }
        return scratch;
    }

    @Override
    public ParameterReader parameters() {
        return new PostgresParameterReader(copied.logins().runner(), runner, catalog);
    }

    @Override
    public List<Change.Setting> genericPlan(String statement) {
        return List.of(new Change.Setting(statement, "plan_cache_mode", "force_generic_plan"));
    }

    @Override
    public boolean forcesGenericPlans() {
        try (Session session = copied.logins().runner().open()) {
            return session.text("SHOW plan_cache_mode").equals("force_generic_plan");
        }
    }

    @Override
    public AccessReader accesses() {
        return new PostgresAccessReader(runner);
    }

    @Override
    public IndexKinds indexKinds() {
        return new PostgresIndexKinds(owner);
    }

    @Override
    public IndexProbe indexProbe() {
        return new PostgresIndexProbe(owner, runner, catalog);
    }

    @Override
    public KeyChecks keyChecks() {
        return keyChecks;
    }

    @Override
    public WriteMeter writeMeter() {
        return new PostgresWriteMeter(owner, catalog);
    }

    @Override
    public Diagnostics diagnostics() {
        return new PostgresDiagnostics(runner);
    }

    @Override
    public Migrated migrate(Migration migration, List<String> workload, boolean realRows) {
        close();
        return Migrator.migrate(
                copied.logins(), migration, workload, realRows, () -> new PostgresCopy(copied, activity));
    }

    @Override
    public void close() {
        runner.close();
        whatIfPlanner.close();
        stage.close();
        owner.close();
        administrator.close();
        if (scratch != null) {
            scratch.close();
        }
    }
}
