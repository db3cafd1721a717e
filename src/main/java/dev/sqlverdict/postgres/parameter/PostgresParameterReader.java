package dev.sqlverdict.postgres.parameter;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.engine.ParameterReader;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.catalog.TypeCatalog;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.bind.Binder;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.workload.parameter.JoinedTables;
import dev.sqlverdict.workload.parameter.StandIns;
import dev.sqlverdict.workload.parameter.StatementPlaceholders;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what each placeholder is compared with in the statement's tree, and asks the server for its type. */
public final class PostgresParameterReader implements ParameterReader {
    private final Login login;
    private final Catalog catalog;
    private final RowSampler sampler;
    private @Nullable TypeCatalog knownTypes;

    /** The login must be the one that the runner uses. */
    public PostgresParameterReader(Login login, StatementRunner runner, Catalog catalog) {
        this.login = login;
        this.catalog = catalog;
        this.sampler = new RowSampler(runner);
    }

    @Override
    public ParameterReader.Parameters read(String sql) {
        if (ScriptSplitter.hasSemicolon(sql)) {
            throw new Failure("only one statement can be run at a time");
        }
        SqlTree parsed = SqlParser.statementOrOpaque(sql, Dialect.POSTGRESQL);
        try (Session session = login.open()) {
            if (knownTypes == null) {
                knownTypes = TypeCatalog.read(session);
            }
            Node bound = new SqlFunctionBodies(session, catalog)
                    .expanded(Binder.bind(parsed, catalog).root());
            StatementPlaceholders statement = new StatementPlaceholders(parsed, bound);
            PlaceholderTypes inference = new PlaceholderTypes(session, parsed, statement.conventional());
            Map<String, DataType> types = inference.infer(knownTypes);
            StandIns standIns = new StandIns(statement, types);
            new JsonKeys(statement, standIns, sampler).choose();
            return new ParameterReader.Parameters(
                    JoinedTables.of(new ProbeReader(standIns).read(statement), statement.fixedConditions(), sampler),
                    statement.conventional(),
                    standIns.values(),
                    types,
                    inference.guessed(),
                    statement.offsets());
        }
    }
}
