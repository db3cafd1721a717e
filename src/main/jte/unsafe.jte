@import dev.sqlverdict.report.HtmlReport
@param HtmlReport page
!{var indexes = page.report().unsafeIndexes();}
@if(!indexes.isEmpty() && page.report().parts().isEmpty())
  <section id="unsafe">
    <h2>Indexes that would help, but reject legal rows</h2>
    <div class="list">
      @for(var index : indexes)
        <details>
          <summary><bdi class="name">${index.row().index().label()}</bdi></summary>
          <div class="body">
            <p class="quiet">For @template.links(page, index.statements())</p>
            @template.change(page, index.row().index())
            @template.rejectedRow(index.row())
          </div>
        </details>
      @endfor
    </div>
  </section>
@endif
