package dev.sqlverdict.postgres.ddl;

import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.proposal.Change;
import java.util.regex.Pattern;

/** Allows only the settings that change how a statement runs, and never what it returns. */
final class PlannerSettings {
    private static final Pattern ALLOWED = Pattern.compile(
            "(enable|jit|geqo|effective|min_parallel)_\\w+|\\w+_(cost|collapse_limit)|jit|geqo|work_mem|hash_mem_multiplier"
                    + "|max_parallel_workers_per_gather|parallel_leader_participation|plan_cache_mode|constraint_exclusion"
                    + "|cursor_tuple_fraction|recursive_worktable_factor");

    private PlannerSettings() {}

    static void requireAllowed(String name) {
        if (!ALLOWED.matcher(name).matches()) {
            throw new Refusal(
                    "%s may not be set: only planner and memory settings may, such as work_mem or enable_nestloop",
                    name);
        }
    }

    /** Has the server try the value, for the length of one statement. */
    static void check(Change.Setting setting, Login runner) {
        requireAllowed(setting.name());
        try (Session session = runner.open()) {
            String sql = "SELECT set_config(name, ?, true) FROM pg_settings WHERE name = ? AND context = 'user'";
            if (session.query(sql, row -> row.getString(1), setting.value(), setting.name())
                    .isEmpty()) {
                throw new Refusal(
                        "this version of PostgreSQL has no setting %s that a user may change", setting.name());
            }
        } catch (StatementFailure failure) {
            throw Refusal.of(failure);
        }
    }
}
