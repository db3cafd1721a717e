@import dev.sqlverdict.evidence.Witness
@import dev.sqlverdict.report.page.WitnessTable
@import dev.sqlverdict.workload.ValueVariation
@param Witness witness
<h3>
  The results differ ${witness.inserts().isEmpty() ? "on empty tables" : "on these generated rows"}
  @if(!witness.values().isEmpty())<span class="quiet">with ${ValueVariation.inWords(witness.values())}</span>@endif
</h3>
<div class="grids">@for(var table : WitnessTable.tables(witness))@template.grid(table, null)@endfor</div>
@if(!witness.inserts().isEmpty())<p class="quiet">Other columns are NULL or have their defaults.</p>@endif
<div class="pair">
  @template.grid(WitnessTable.result("The original returns", witness.original(), witness.rewritten()), witness.original().error())
  @template.grid(WitnessTable.result("The rewrite returns", witness.rewritten(), witness.original()), witness.rewritten().error())
</div>
@if(!witness.inserts().isEmpty())
  <details class="aside"><summary>The rows as SQL</summary>@template.sql(String.join("\n", witness.inserts()))</details>
@endif
