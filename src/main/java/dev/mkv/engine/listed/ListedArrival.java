package dev.mkv.engine.listed;

import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.TermCache;
import dev.mkv.numeric.analysis.HittingTime;
import dev.mkv.numeric.analysis.Sojourns;
import dev.mkv.numeric.analysis.TimeLaw;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.Question;
import dev.mkv.query.TimeDistribution;
import java.util.BitSet;

/**
 * The arrival time of a listed chain. Its solvers are kept with the chain, to serve other horizons.
 */
final class ListedArrival implements ArrivalTime {
  private final Question.Arrival question;
  private final ReachablePart part;
  private final ListedChain chain;
  private final BitSet target;
  private final BitSet avoided;

  ListedArrival(Question.Arrival question) {
    this.question = question;
    part =
        question.kind() == Question.Arrival.Kind.PASSAGE
            ? ReachablePart.of(question.model(), question.start())
            : fromHome(question);
    chain = part.listed();
    target = question.target().in(chain);
    avoided = question.avoided().in(chain);
  }

  /** With no start given, a return or an exit begins as it does in the stationary regime. */
  private static ReachablePart fromHome(Question.Arrival question) {
    ListedChain chain = question.model().whole();
    BitSet home = question.home().in(chain);
    if (home.isEmpty()) {
      throw question.home().error("no state is in this set", "name at least one state");
    }
    if (question.start().isGiven()) {
      question.startAtHome();
      return new ReachablePart(chain, question.start().in(chain));
    }
    if (home.cardinality() > 1) {
      question.model().everyRow();
    }
    var spells = new Sojourns(chain.analysis(), home);
    return new ReachablePart(
        chain,
        question.kind() == Question.Arrival.Kind.RETURN ? spells.typical() : spells.entrance());
  }

  private boolean isReturn() {
    return question.kind() == Question.Arrival.Kind.RETURN;
  }

  private TermCache.Key key() {
    return TermCache.Key.of(Value.of(question.kind().name()))
        .and(question.start().key())
        .and(question.target().key())
        .and(question.avoided().key());
  }

  @Override
  public Distribution law() {
    part.needingRows(null, isReturn() ? new BitSet() : target);
    TimeLaw law =
        chain.timeLaws.get(
            key(),
            () ->
                isReturn()
                    ? new Sojourns(chain.analysis(), target).returnLaw(part.start())
                    : chain.analysis().passage(part.start(), target));
    return new TimeDistribution(
        law, chain.chain().time(), question.kind() == Question.Arrival.Kind.EXIT);
  }

  @Override
  public Real ever() {
    if (isReturn()) {
      return ArrivalTime.super.ever();
    }
    part.needingRows(null, target, avoided);
    return chain.analysis().reach(part.start(), target, avoided);
  }

  @Override
  public Real within(Real time) {
    if (isReturn()) {
      return ArrivalTime.super.within(time);
    }
    part.needingRows(time, target, avoided);
    return chain
        .hittings
        .get(
            key(),
            () -> new HittingTime(chain.chain(), part.start(), target, avoided, chain.settings()))
        .within(time);
  }
}
