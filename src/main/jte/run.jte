@import dev.sqlverdict.evidence.FigureFormat
@import dev.sqlverdict.evidence.Measurement
@import dev.sqlverdict.evidence.StatementTiming
@import dev.sqlverdict.report.page.LogScale
@import java.util.List
@param String side
@param Measurement run
@param boolean counted
!{var profile = run.profile();}
<tr>
  <th>${side}</th>
  <td class="number">${new StatementTiming(List.of(run)).inWords()}</td>
  @if(counted)
    <td class="number">${run.counted() ? LogScale.whole(profile.vmSteps()) : ""}</td>
  @else
    <td class="number">${profile == null ? "" : LogScale.whole(profile.sharedBlocks())}</td>
    <td class="number">${profile == null ? "" : profile.spills() == 0 ? "none" : profile.spills() + ", of " + LogScale.whole(profile.temporaryBlocks()) + " blocks"}</td>
  @endif
  <td class="quiet runs">${String.join(" · ", run.runs().stream().map(FigureFormat::millis).toList())}</td>
</tr>
