@import dev.sqlverdict.report.CheckResult
@import dev.sqlverdict.report.HtmlReport
@import java.util.List
@param HtmlReport page
!{var rejections = page.rejections();}
@if(!rejections.isEmpty())
  <section id="rejected">
    <h2>What was rejected, and why</h2>
    <div class="list">
      @for(var group : rejections.entrySet())
        <details>
          <summary>
            <span class="outcome">@template.badge(group.getKey())</span>
            <span class="grow">${CheckResult.meaning(group.getKey())}</span><b>${group.getValue().size()}</b>
          </summary>
          @for(var rejection : group.getValue())
            !{var attempt = rejection.attempt();}
            <div class="body">
              <p class="quiet">For @template.links(page, List.of(rejection.query().name())) ${attempt.proposer().isEmpty() ? "" : "from " + attempt.proposer()}</p>
              <p>${attempt.verdict().reason()}</p>
              @for(var change : attempt.proposal().changes())@template.change(page, change)@endfor
              @template.objection(attempt)
            </div>
          @endfor
        </details>
      @endfor
    </div>
  </section>
@endif
