package dev.sqlverdict.workload;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.bind.Binder;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Caches syntax trees while memory allows, so that a text is parsed once and bound once for each catalog. */
final class StatementTrees {
    private record Text(String sql, Dialect dialect) {}

    private static final LoadingCache<Text, SqlTree> PARSED = CacheBuilder.newBuilder()
            .softValues()
            .build(CacheLoader.from(text -> SqlParser.statementOrOpaque(text.sql(), text.dialect())));
    /** Weak keys also compare catalogs by identity, which spares hashing all their statistics. */
    private static final LoadingCache<Catalog, Map<String, SqlTree>> BOUND =
            CacheBuilder.newBuilder().weakKeys().softValues().build(CacheLoader.from(() -> new ConcurrentHashMap<>()));

    private StatementTrees() {}

    static SqlTree parsed(String sql, Dialect dialect) {
        return PARSED.getUnchecked(new Text(sql, dialect));
    }

    static SqlTree bound(String sql, Catalog catalog) {
        return BOUND.getUnchecked(catalog)
                .computeIfAbsent(sql, text -> Binder.bind(parsed(text, catalog.dialect()), catalog));
    }
}
