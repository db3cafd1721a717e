package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.postgres.connect.Login;
import org.jspecify.annotations.Nullable;

/** Fills a sandbox with the source's own rows, or a sample of them, and then closes the source. */
final class RealRows implements Contents {
    private final Login login;
    private final Transaction source;
    private final double share;
    private @Nullable Statistics statistics;

    RealRows(Login login, Transaction source, double share) {
        this.login = login;
        this.source = source;
        this.share = share;
    }

    @Override
    public void fill(Site site) {
        Sample sample = share < 1 ? new Sample(source, site, share) : null;
        if (sample == null || !sample.partial()) {
            statistics = new Statistics(source.session(), site.tables());
        }
        RowCopier rows = new RowCopier(site, sample == null ? RowCopier.ALL : sample);
        rows.checkRoom();
        rows.copy(source, login);
        source.close();
        if (sample != null) {
            sample.finish();
        }
    }

    @Override
    public void analyze(Site site) {
        if (statistics == null) {
            site.share(site.tables(), (owner, table) -> owner.execute("ANALYZE " + table.name()));
        } else {
            statistics.install(site);
        }
    }
}
