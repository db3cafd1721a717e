package dev.sqlverdict.evidence;

/**
 * What one instrumented run showed. It holds no time, since instrumenting distorts it.
 *
 * @param sharedBlocks blocks of tables and indexes touched, cached or not
 * @param temporaryBlocks blocks of temporary files written
 * @param spills sorts and hashes that went to disk
 * @param compileMillis spent on compiling the query to machine code
 */
public record Profile(Plan plan, long sharedBlocks, long temporaryBlocks, int spills, double compileMillis) {
    public long blocks() {
        return sharedBlocks + temporaryBlocks;
    }
}
