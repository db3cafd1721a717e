package dev.sqlverdict.app.assistant;

import com.google.errorprone.annotations.CompileTimeConstant;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.privacy.Disclosure;

/** A call cannot be answered, for a reason that the assistant may read. */
public final class DeclinedCall extends Failure {
    private static final long serialVersionUID = 1;

    DeclinedCall(@CompileTimeConstant String template, Object... parts) {
        super(Disclosure.of(template, parts).text());
    }
}
