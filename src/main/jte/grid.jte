@import dev.sqlverdict.report.page.WitnessTable
@param WitnessTable grid
@param String error
<div>
  <h4><bdi>${grid.title()}</bdi></h4>
  @if(error != null)
    <p class="remark">an error: ${error}</p>
  @else
    <div class="scroll"><table class="rows">
      <tr>@for(var column : grid.columns())<th>${column}</th>@endfor</tr>
      @for(var row : grid.rows())
        <tr class="${row.odd() ? "odd" : null}">@for(var cell : row.cells())<td>${cell}</td>@endfor</tr>
      @endfor
    </table></div>
    @if(grid.rows().isEmpty())<p class="quiet">no rows</p>@endif
    @if(grid.hidden() > 0)<p class="quiet">and ${grid.hidden()} more</p>@endif
  @endif
</div>
