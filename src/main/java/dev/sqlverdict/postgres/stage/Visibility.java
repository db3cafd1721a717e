package dev.sqlverdict.postgres.stage;

import dev.sqlverdict.postgres.connect.Session;

/**
 * The indexes and statistics objects of one change, and the statements that let the planner see them or not.
 *
 * @param tables those that they are on
 */
record Visibility(Oids indexes, Oids statistics, Oids tables) {
    static final Visibility NOTHING = new Visibility(Oids.NONE, Oids.NONE, Oids.NONE);

    /** Of the indexes whose rows in {@code pg_index} meet the condition. */
    static Visibility of(Session administrator, String condition, Object parameter) {
        return new Visibility(
                Oids.query(administrator, "SELECT indexrelid FROM pg_index WHERE " + condition, parameter),
                Oids.NONE,
                Oids.query(administrator, "SELECT indrelid FROM pg_index WHERE " + condition, parameter));
    }

    /**
     * Hides what is seen, and shows what is hidden. With {@code indcheckxmin}, the update would make the planner pass over
     * an index until every older transaction has ended. Touching the tables' rows drops every session's cached plans for them.
     *
     * <p>Writes pass over a hidden index too. It stays right because they are all rolled back, as long as nothing but
     * {@link Vacuum} vacuums its table.
     */
    String toggle() {
        return "UPDATE pg_index SET indisvalid = NOT indisvalid, indisready = NOT indisvalid, indislive = NOT indisvalid,"
                + " indcheckxmin = false WHERE indexrelid = "
                + indexes.any() + ";"
                + toggleStatistics(statistics)
                + "UPDATE pg_class SET relhasindex = relhasindex OR "
                + !indexes.values().isEmpty() + " WHERE oid = " + tables.any() + ";";
    }

    /** A statistics object has no flag for this, so the top bit of its table's identifier is turned over. */
    static String toggleStatistics(Oids objects) {
        return objects.values().isEmpty()
                ? ""
                : "UPDATE pg_statistic_ext SET stxrelid = (stxrelid::int8 # 2147483648)::oid WHERE oid = "
                        + objects.any() + ";";
    }
}
