@import dev.sqlverdict.report.CheckResult
@import dev.sqlverdict.report.HtmlReport
@import dev.sqlverdict.report.Outcome
@param Outcome outcome
<span class="badge ${HtmlReport.tone(outcome)}" title="${CheckResult.meaning(outcome)}">${outcome.word()}</span>
