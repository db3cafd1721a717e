# Judges the migrations that a pull request adds. Save it as .github/workflows/sqlverdict.yml.
name: sqlverdict

on:
  pull_request:
    paths:
      - db/migration/**.sql

permissions:
  contents: read
  pull-requests: write

jobs:
  migrations:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit, and the base branch as its first parent.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          # A repository variable, as OWNER/sqlverdict.
          repository: ${{ vars.SQLVERDICT_REPOSITORY }}
          path: .sqlverdict
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
          cache: maven
          cache-dependency-path: .sqlverdict/pom.xml

      - name: Judge the new migrations
        run: |
          # Flyway's order: by version alone, in whichever folder, and with _ as a dot.
          git diff -z --name-only --diff-filter=A HEAD^ HEAD -- ':(glob)db/migration/**/V[0-9]*__*.sql' |
            while IFS= read -rd '' file; do
              name=${file##*/}
              version=${name%%__*}
              printf '%s\t%s\0' "${version//_/.}" "$file"
            done | sort -z -k1,1V | cut -z -f2- > "$RUNNER_TEMP/added"
          mapfile -d '' added < "$RUNNER_TEMP/added"
          [ "${#added[@]}" -gt 0 ] || exit 0
          status=0
          .sqlverdict/sqlverdict verify --db db/snapshot.json.gz "${added[@]/#/--migration=}" \
            --out verdicts --junit verdicts/junit.xml db/queries.sql || status=$?
          [ ! -f verdicts/report.md ] || cat verdicts/report.md >> "$GITHUB_STEP_SUMMARY"
          if [ "$status" -eq 3 ]; then
            echo "::warning::sqlverdict could not decide on every index"
            status=0
          fi
          exit "$status"

      - name: Comment on the pull request
        # A fork's token cannot write.
        if: ${{ !cancelled() && hashFiles('verdicts/report.md') != '' && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          # All workflows comment as one user, so this one marks its comment.
          marker="<!-- sqlverdict: $GITHUB_WORKFLOW -->"
          { echo "$marker"; cat verdicts/report.md; } > "$RUNNER_TEMP/comment.md"
          issues="repos/$GITHUB_REPOSITORY/issues"
          id=$(gh api --paginate "$issues/$NUMBER/comments" | jq -s --arg marker "$marker" \
            '[.[][] | select(.user.login == "github-actions[bot]" and (.body | startswith($marker)))][-1].id // empty')
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@"$RUNNER_TEMP/comment.md"
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@"$RUNNER_TEMP/comment.md"
          fi

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verdicts
          path: verdicts
          if-no-files-found: ignore
