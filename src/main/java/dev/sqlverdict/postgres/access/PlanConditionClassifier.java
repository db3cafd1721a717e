package dev.sqlverdict.postgres.access;

import dev.sqlverdict.analysis.ConditionClassifier;
import dev.sqlverdict.analysis.Restriction;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.AccessCondition;
import dev.sqlverdict.evidence.AccessCondition.Kind;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.SubPlan;
import dev.sqlverdict.sql.ast.Operator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Classifies the conditions that EXPLAIN prints for one scan, and takes their selectivities from the planner. */
final class PlanConditionClassifier extends ConditionClassifier {
    /** Beyond this, asking the planner about each arm of an OR takes longer than the answer is worth. */
    static final int MAX_ARMS = 16;

    /** PostgreSQL's own guesses, for values that are not known before the statement runs. */
    private static final double EQUAL_SHARE = 0.005;

    private static final double OTHER_SHARE = 1.0 / 3;

    /** Fewer letters than a trigram has would match the whole index. */
    private static final Pattern TRIGRAM = Pattern.compile("[\\p{L}\\p{N}]{3}");

    private static final Set<String> SIMILARITY_OPERATORS = Set.of("%", "%>", "%>>", "<%", "<<%");
    private static final Set<String> POSITION_OPERATORS = Set.of("-|-", "<<=", ">>=", "<<", ">>");

    private final Table table;
    private final PlanScope scope;
    private final Function<String, OptionalDouble> planner;

    /** The planner gives the share of rows that pass a self-contained condition. */
    PlanConditionClassifier(TableScan scan, Function<String, OptionalDouble> planner) {
        super(scan.scope().own(), Dialect.POSTGRESQL, MAX_ARMS);
        this.table = scan.table();
        this.scope = scan.scope();
        this.planner = planner;
    }

    /** Makes a classifier that only guesses selectivities, for callers that do not use them. */
    PlanConditionClassifier(TableScan scan) {
        this(scan, condition -> OptionalDouble.empty());
    }

    /** Classifies the conjuncts of all the texts. */
    List<AccessCondition> read(List<String> texts) {
        return conditions(scope.conjuncts(texts));
    }

    @Override
    protected String sql(Expr expr) {
        return scope.sql(expr, scope.own());
    }

    /** No index holds a system column or the whole row. */
    @Override
    public boolean canBeKey(Expr expr) {
        return super.canBeKey(expr)
                && PlanScope.isSelfContained(expr, scope.own())
                && scope.own().columnNames().containsAll(columns(expr));
    }

    /** Treats similarity as a pattern, and the position of ranges and networks as an overlap, as indexes do. */
    @Override
    protected Optional<Restriction> restriction(Expr conjunct) {
        if (conjunct.all(SubPlan.class).stream().anyMatch(plan -> plan.name().startsWith("SubPlan"))) {
            return Optional.empty();
        } else if (conjunct instanceof Infix infix) {
            String symbol = infix.operator().symbol();
            if (SIMILARITY_OPERATORS.contains(symbol)) {
                return super.restriction(new Infix(infix.left(), Operator.REGEX, infix.right()))
                        .or(() -> super.restriction(new Infix(infix.right(), Operator.REGEX, infix.left())));
            } else if (POSITION_OPERATORS.contains(symbol)) {
                return super.restriction(new Infix(infix.left(), Operator.of("&&"), infix.right()));
            }
        }
        return super.restriction(conjunct);
    }

    @Override
    protected Kind kind(Restriction test) {
        boolean lacksTrigram = !test.constants().stream().allMatch(TRIGRAM.asPredicate());
        return test.kind() == Kind.PATTERN && lacksTrigram ? Kind.OTHER : test.kind();
    }

    @Override
    protected double share(AccessCondition condition, List<Expr> conjuncts) {
        OptionalDouble known = PlanScope.isSelfContained(Expr.and(conjuncts), scope.own())
                ? planner.apply(condition.sql())
                : OptionalDouble.empty();
        return known.orElseGet(() -> switch (condition.kind()) {
            case EQUAL, ANY_OF ->
                condition
                        .key()
                        .columnOf(table)
                        .map(Column::statistics)
                        .map(statistics -> (1 - statistics.nullShare()) / Math.max(1, statistics.distinct()))
                        .orElse(EQUAL_SHARE);
            case EITHER -> condition.shareOfArms();
            case CONTAINS, OVERLAPS, HAS_KEY, MATCHES, PREFIX, PATTERN -> EQUAL_SHARE;
            case RANGE -> conjuncts.size() > 1 ? EQUAL_SHARE : OTHER_SHARE;
            case NOT_EQUAL -> 1 - EQUAL_SHARE;
            default -> OTHER_SHARE;
        });
    }
}
