@import dev.sqlverdict.report.QueryReport
@param QueryReport query
!{var changed = query.isChanged();}
<span class="times quiet">${query.figures() == null ? "" : query.figures().before().inWords()}${changed ? " → " + query.figures().after().inWords() : ""}</span>
<b class="gain">${changed ? query.figures().gain() : ""}</b>
