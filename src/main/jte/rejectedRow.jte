@import dev.sqlverdict.evidence.WriteHazard
@param WriteHazard.RejectedRow row
<h3>The table accepts this generated row, and the index does not</h3>
@template.sql(row.insert())
<p class="quiet">${row.error()}</p>
<p>The index is safe if the table has this constraint:</p>
@template.sql(row.check())
