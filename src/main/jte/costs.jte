@import dev.sqlverdict.evidence.BuildCost
@import dev.sqlverdict.evidence.FigureFormat
@import dev.sqlverdict.evidence.WriteBalance
@param BuildCost build
@param WriteBalance writes
@if(build != null && build.bytes() > 0)<p class="quiet">It takes ${FigureFormat.bytes(build.bytes())}, and took ${FigureFormat.millis(build.millis())} to build.</p>@endif
@if(build != null && build.bytes() < 0)<p class="quiet">It frees ${FigureFormat.bytes(build.bytes())}.</p>@endif
@if(writes != null)<p class="quiet">Writes: ${writes.sentence()}.</p>@endif
