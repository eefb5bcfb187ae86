package dev.mkv.engine.truncated;

import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.LineChain;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.analysis.TimeLaw;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.HittingBounds;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Refusals;
import dev.mkv.query.StateCondition;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Whether and when an infinite or a vast chain hits a target, and what it earns on the way, with no
 * horizon.
 */
record TruncatedHitting(
    Model model, SparseDistribution from, StateCondition target, StateCondition avoided) {

  /**
   * The chain as a {@link LineChain} whose tails are classified. Otherwise fails as {@link
   * Undecided}.
   */
  static LineChain line(Model model) {
    requireRounded(model);
    return classified(FarStates.of(model).levels());
  }

  /** Fails as {@link Undecided} unless each tail has a recurrence class. */
  static LineChain classified(LineChain line) {
    for (ClassifiedTail side : line.sides()) {
      if (side.kind() == RecurrenceClass.UNKNOWN) {
        throw new Undecided(side.verdict().reason());
      }
    }
    return line;
  }

  private static void requireRounded(Model model) {
    if (model.workspace.numbers().isExact()) {
      throw Refusals.needsAllStates();
    }
  }

  /**
   * The chain as a {@link LineChain}, for a question with a start. Phases that the start cannot
   * reach are left out where they might stand in the way of a proof.
   */
  static LineChain line(Model model, SparseDistribution from) {
    requireRounded(model);
    FarStates far = FarStates.of(model);
    if (model.space().axes().size() == 1 || model.reachableOnly()) {
      return far.levels();
    }
    try {
      boolean plain =
          far.levels().sides().stream()
              .allMatch(side -> side.kind() == RecurrenceClass.POSITIVE && side.isConnected());
      return plain ? far.levels() : far.levelsFrom(from.states());
    } catch (Undecided unread) {
      return far.levelsFrom(from.states());
    }
  }

  /** The probability of arriving, or else of never arriving. */
  Real chance(boolean arriving) {
    return answer(
        (truncation, bounds) -> bounds.chance(arriving),
        way -> way.chance(arriving),
        chain ->
            arriving
                ? chain.analysis().reach(chain.start(from), target.in(chain), avoided.in(chain))
                : time(chain).never());
  }

  /** The mean of the time of arrival, or else its variance. */
  Real moment(boolean variance) {
    return answer(
        (truncation, bounds) ->
            bounds.chance(true).isZero()
                ? TruncatedValue.of(Real.infinity())
                : Integrand.ONE.improved(
                    bounds.moment(variance),
                    truncation,
                    (folded, time) ->
                        variance
                            ? bounds.foldedVariance(folded)
                            : bounds.foldedTotal(folded, time)),
        way -> way.moment(variance),
        chain -> variance ? time(chain).variance() : time(chain).mean());
  }

  /** A sum of rewards on the way, given how a finite chain works it out. */
  Real total(Function<ListedChain, Real> sum, Integrand reward) {
    return answer(
        (truncation, bounds) ->
            reward.improved(
                bounds.total(
                    () -> sum.apply(truncation.chain()),
                    () -> reward.growthOn(truncation),
                    () -> reward.slope(truncation)),
                truncation,
                bounds::foldedTotal),
        way -> way.total(sum, reward.growth()),
        sum);
  }

  /** The law of the time of arrival, in a finite chain. */
  TimeLaw listedTime() {
    return time(enclosure().orReachable());
  }

  private TimeLaw time(ListedChain chain) {
    return chain.analysis().passage(chain.start(from), target.in(chain));
  }

  private Enclosure enclosure() {
    return new Enclosure(model, from, Stops.of(target, avoided));
  }

  /** Answers on the line if it can, and else from a finite part that the chain cannot leave. */
  private Real answer(
      BiFunction<Truncation, HittingBounds, TruncatedValue> question,
      VastSegments.Reading ofVast,
      Function<ListedChain, Real> finite) {
    if (!model.isInfinite()) {
      return VastSegments.of(model)
          .flatMap(vast -> vast.answer(from, target, avoided, ofVast))
          .orElseGet(() -> finite.apply(enclosure().orReachable()));
    }
    try {
      LineChain.Focus focus = line(model, from).focus().on(from.states());
      Function<Truncation, HittingBounds.Place> to = TailMembership.of(target, focus);
      Function<Truncation, HittingBounds.Place> avoiding = TailMembership.of(avoided, focus);
      return Refinement.settle(
          model,
          focus.truncation(),
          Truncation::wider,
          truncation ->
              question.apply(
                  truncation,
                  new HittingBounds(
                      truncation.withAllWaysOut().segment(),
                      truncation.chain().start(from),
                      to.apply(truncation),
                      avoiding.apply(truncation))));
    } catch (Undecided open) {
      return finite.apply(enclosure().require(open));
    }
  }
}
