package dev.sqlverdict.postgres.run;

import java.util.Map;

/** Keeps what rolled-back writes leave behind from changing later runs. */
public interface Upkeep {
    /** For a database in which the runner may not write. */
    Upkeep NONE = new Upkeep() {
        @Override
        public void prepare(boolean writes, boolean planOnly) {}

        @Override
        public void wrote(Map<Long, Long> rowsByTable) {}

        @Override
        public void wroteUnseen() {}
    };

    /** Comes before each call, outside its transaction. */
    void prepare(boolean writes, boolean planOnly);

    /** Comes after a write was rolled back, with the rows that it had changed in each table, by object identifier. */
    void wrote(Map<Long, Long> rowsByTable);

    /** Comes after a write whose connection was lost. */
    void wroteUnseen();
}
