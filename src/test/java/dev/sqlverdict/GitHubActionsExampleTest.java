package dev.sqlverdict;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example's shell steps, with programs that record their arguments in place of sqlverdict and gh. */
class GitHubActionsExampleTest {
    @TempDir
    Path folder;

    @Test
    void newMigrationsInAnyFolderAreGivenInTheOrderOfTheirVersions() throws IOException {
        bash("""
                git init -q; git config user.name a; git config user.email a@example.org; git config commit.gpgsign false
                mkdir -p .sqlverdict 'db/migration/a b' db/migration/Views
                printf '#!/bin/sh\\nprintf "%%s\\\\n" "$@"\\n' > .sqlverdict/sqlverdict; chmod +x .sqlverdict/sqlverdict
                echo old > db/migration/V1__old.sql; git add db; git commit -qm base
                for name in V7.1__b V7__a 'a b/V10__e' V7_2__c Views/V7.10__d U7__undo Views/R__again; do
                  echo "$name" > "db/migration/$name.sql"
                done
                git add db; git commit -qm new
                """);

        assertThat(bash(step("Judge the new migrations")).lines().filter(line -> line.startsWith("--migration=")))
                .map(line -> line.substring("--migration=db/migration/".length()))
                .containsExactly("V7__a.sql", "V7.1__b.sql", "V7_2__c.sql", "Views/V7.10__d.sql", "a b/V10__e.sql");
    }

    @Test
    void onlyItsOwnCommentIsReplaced() throws IOException {
        String comment = """
                mkdir -p verdicts; echo verdict > verdicts/report.md
                gh() { if [ "$2" = --paginate ]; then cat comments.json; else echo "$@"; fi; }
                """ + step("Comment on the pull request");
        String others = """
                [{"id": 1, "user": {"login": "github-actions[bot]"}, "body": "Coverage"},
                 {"id": 2, "user": {"login": "ann"}, "body": "<!-- sqlverdict: checks -->"}]
                """;
        Files.writeString(folder.resolve("comments.json"), others);
        assertThat(bash(comment)).contains("POST repos/o/r/issues/5/comments").doesNotContain("PATCH");
        assertThat(folder.resolve("comment.md")).hasContent("<!-- sqlverdict: checks -->\nverdict");

        Files.writeString(folder.resolve("comments.json"), others + """
                [{"id": 3, "user": {"login": "github-actions[bot]"}, "body": "<!-- sqlverdict: checks -->\\nold"}]
                """);
        assertThat(bash(comment)).contains("PATCH repos/o/r/issues/comments/3").doesNotContain("POST");
    }

    private static String step(String name) throws IOException {
        return Files.readAllLines(Path.of("examples/github-actions.yml")).stream()
                .dropWhile(line -> !line.endsWith("name: " + name))
                .dropWhile(line -> !line.endsWith("run: |"))
                .skip(1)
                .takeWhile(line -> !line.isEmpty())
                .collect(joining("\n", "", "\n"));
    }

    private String bash(String script) {
        ProcessBuilder bash =
                new ProcessBuilder(List.of("bash", "-eo", "pipefail", "-c", script)).directory(folder.toFile());
        bash.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        bash.environment()
                .putAll(Map.of(
                        "RUNNER_TEMP",
                        folder.toString(),
                        "GITHUB_REPOSITORY",
                        "o/r",
                        "GITHUB_WORKFLOW",
                        "checks",
                        "NUMBER",
                        "5"));
        return Shell.run(bash, "");
    }
}
