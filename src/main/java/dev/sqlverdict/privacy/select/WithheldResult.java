package dev.sqlverdict.privacy.select;

import com.google.errorprone.annotations.CompileTimeConstant;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.privacy.Disclosure;

/** Says why a SELECT gives no result, in words that may be shown to the agent. */
public final class WithheldResult extends Failure {
    private static final long serialVersionUID = 1;

    private final transient Disclosure reason;

    WithheldResult(Disclosure reason) {
        super(reason.text());
        this.reason = reason;
    }

    static WithheldResult refused(@CompileTimeConstant String reason) {
        return new WithheldResult(Disclosure.of("refused: %s", Disclosure.of(reason)));
    }

    public Disclosure reason() {
        return reason;
    }
}
