package dev.sqlverdict.postgres.stage;

import dev.sqlverdict.postgres.connect.Session;

/** Writes the SQL that hides or shows one change's indexes and statistics objects, which are on the given tables. */
record PlannerVisibility(Oids indexes, Oids statistics, Oids tables) {
    static final PlannerVisibility NOTHING = new PlannerVisibility(Oids.NONE, Oids.NONE, Oids.NONE);

    /** Finds the indexes whose rows in {@code pg_index} meet the condition. */
    static PlannerVisibility of(Session administrator, String condition, Object parameter) {
        return new PlannerVisibility(
                Oids.query(administrator, "SELECT indexrelid FROM pg_index WHERE " + condition, parameter),
                Oids.NONE,
                Oids.query(administrator, "SELECT indrelid FROM pg_index WHERE " + condition, parameter));
    }

    /**
     * Returns SQL that hides the visible objects and shows the hidden ones. It clears {@code indcheckxmin}, or the
     * planner would ignore the updated index until all older transactions end. Updating the tables' rows drops cached
     * plans.
     *
     * <p>Writes skip a hidden index too. It stays correct because all writes are rolled back, provided that only
     * {@link DeadRowVacuum} vacuums its table.
     */
    String toggle() {
        return "UPDATE pg_index SET indisvalid = NOT indisvalid, indisready = NOT indisvalid, indislive = NOT indisvalid,"
                + " indcheckxmin = false WHERE indexrelid = "
                + indexes.any() + ";"
                + toggleStatistics(statistics)
                + "UPDATE pg_class SET relhasindex = relhasindex OR "
                + !indexes.values().isEmpty() + " WHERE oid = " + tables.any() + ";";
    }

    /** A statistics object has no flag to hide it, so this flips the top bit of its table's OID. */
    static String toggleStatistics(Oids objects) {
        return objects.values().isEmpty()
                ? ""
                : "UPDATE pg_statistic_ext SET stxrelid = (stxrelid::int8 # 2147483648)::oid WHERE oid = "
                        + objects.any() + ";";
    }
}
