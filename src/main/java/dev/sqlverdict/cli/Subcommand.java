package dev.sqlverdict.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Gives a subcommand the process's streams and environment. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    Map<String, String> environment() {
        return Main.environment(requireNonNull(spec));
    }

    PrintWriter output() {
        return requireNonNull(spec).commandLine().getOut();
    }

    PrintWriter errors() {
        return requireNonNull(spec).commandLine().getErr();
    }
}
