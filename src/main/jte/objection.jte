@import dev.sqlverdict.evidence.JudgedProposal
@import dev.sqlverdict.verify.VerdictRules
@param JudgedProposal attempt
!{var witness = attempt.evidence().witness().orElse(null); var loss = VerdictRules.worstLoss(attempt.evidence().trials()).orElse(null);}
@if(witness != null)
  @template.witness(witness)
@elseif(loss != null)
  <h3>Plans of <bdi>${loss.label()}</bdi></h3>
  @template.plans(loss.before(), loss.after())
@endif
@for(var row : attempt.evidence().rejectedRows())@template.rejectedRow(row)@endfor
