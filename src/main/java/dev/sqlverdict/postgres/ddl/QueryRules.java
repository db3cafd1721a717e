package dev.sqlverdict.postgres.ddl;

import dev.sqlverdict.analysis.RewritePolicy;
import dev.sqlverdict.analysis.StatementKind;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.postgres.run.Routines;
import dev.sqlverdict.proposal.Steps;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;

/** What a rewrite and its steps may hold. Each method throws a {@link Failure} for what they may not. */
record QueryRules(Catalog catalog, References references, Routines routines) {
    private static final int MAX_STEPS = 20;

    void check(Steps steps) {
        if (steps.before().size() > MAX_STEPS) {
            throw new Refusal("a query may have at most " + MAX_STEPS + " steps");
        }
        steps.before().forEach(this::check);
        // Only checkReplacement can tell whether a write may stand for the original.
        boolean writes = !steps.any() && StatementKind.of(steps.last(), catalog.dialect()) == StatementKind.WRITE;
        String query = (writes ? SqlText.single(steps.last()) : SqlText.query(steps.last())).text();
        if (steps.any()) {
            references.refuseActingFunctions(Lexer.code(query));
        } else {
            references.check(query);
        }
    }

    void checkReplacement(String original, String rewrite) {
        if (Phrase.of(original).text().equals(Phrase.of(rewrite).text())) {
            return;
        } else if (StatementKind.of(original, catalog.dialect()) == StatementKind.CALL || routines.writes(original)) {
            throw new Refusal("a call to a routine that writes cannot be rewritten: replace the routine");
        } else if (routines.writes(rewrite)) {
            throw new Refusal("a rewrite may not call a routine that writes");
        }
        RewritePolicy.objection(original, rewrite, catalog).ifPresent(objection -> {
            throw new Refusal(objection.reason());
        });
    }

    private void check(Steps.Step step) {
        Phrase text = SqlText.single(step.sql());
        String table = Quoting.identifier(step.table());
        if (!step.query().isEmpty()) {
            SqlText.query(step.query());
        }
        if (catalog.resolve(null, step.table()).isPresent()) {
            throw new Refusal("a temporary table may not hide %s: give it another name", table);
        }
        references.refuseActingFunctions(Lexer.code(step.sql()));
        // Each run here is rolled back, and would never show what a second one on the same connection finds.
        if (step.creates() && (text.has(3, "if", "not", "exists") || !text.contains("on", "commit", "drop"))) {
            throw new Refusal(
                    "a later call could find %s still there: make it ON COMMIT DROP, and without IF NOT EXISTS", table);
        }
    }
}
