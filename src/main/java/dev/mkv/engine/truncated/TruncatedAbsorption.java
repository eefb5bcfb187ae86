package dev.mkv.engine.truncated;

import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.LineChain;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.HittingBounds;
import dev.mkv.numeric.infinite.LineSegment;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.query.AbsorptionAnswer;
import dev.mkv.query.EndingChances;
import dev.mkv.query.StateCondition;
import dev.mkv.query.TimeDistribution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where an infinite chain is absorbed. It may also escape to infinity and never be absorbed. */
record TruncatedAbsorption(Model model, SparseDistribution from, List<List<Value>> classes)
    implements AbsorptionAnswer {
  /** Fails as {@link Undecided} unless all the closed classes that it can end in are found. */
  static TruncatedAbsorption of(Model model, SparseDistribution from) {
    LineChain line = TruncatedHitting.classified(TruncatedHitting.line(model, from));
    return of(model, from, line.focus());
  }

  private static TruncatedAbsorption of(
      Model model, SparseDistribution from, LineChain.Focus focus) {
    Truncation truncation = focus.on(from.states()).truncation().withAllWaysOut();
    ListedChain chain = truncation.chain();
    LineSegment segment = truncation.segment();
    List<List<Value>> classes =
        Lists.mapped(
            segment.closedClasses(),
            each -> List.copyOf(chain.states(chain.analysis().structure().states(each)).items()));
    var ending = new TruncatedAbsorption(model, from, classes);
    if (classes.isEmpty() || !segment.alwaysEnds(ending.all().in(chain))) {
      throw new Undecided("not every state leads to a finite closed class");
    }
    return ending;
  }

  /**
   * The limit of the probability of an event, for a chain that may escape. The event must hold all
   * the far states or none, and likewise each closed class. All the other states are transient, so
   * only the way in which the chain ends counts.
   */
  static Optional<Real> limit(Model model, SparseDistribution from, StateCondition event) {
    try {
      LineChain line = TruncatedHitting.classified(TruncatedHitting.line(model, from));
      LineChain.Focus focus = line.focus();
      Set<HittingBounds.Share> far = EnumSet.noneOf(HittingBounds.Share.class);
      for (ClassifiedTail side : line.sides()) {
        far.addAll(TailMembership.shares(event, focus, side.tail().direction()));
      }
      boolean holdsFar = far.contains(HittingBounds.Share.ALL);
      // After an explosion the chain is in no state at all.
      boolean lasts = model.time() == TimeKind.DISCRETE || Explosion.whyNot(model).isPresent();
      if (line.sides().stream().allMatch(side -> side.kind().returns())
          || far.size() > 1
          || far.contains(HittingBounds.Share.UNKNOWN)
          || (holdsFar && !lasts)) {
        return Optional.empty();
      }
      TruncatedAbsorption ending = of(model, from, focus);
      return ending
          .classesIn(holdsFar ? event.complement() : event, focus.truncation().chain())
          .map(
              ends ->
                  ends.isEmpty() ? Real.of(holdsFar ? 1 : 0) : ending.chanceOf(ends, !holdsFar));
    } catch (Undecided open) {
      return Optional.empty();
    }
  }

  /** The states of the closed classes that lie in a set, unless it splits one of them. */
  private Optional<List<Value>> classesIn(StateCondition set, ListedChain chain) {
    BitSet members = set.in(chain);
    List<Value> inside = new ArrayList<>();
    for (List<Value> states : classes) {
      BitSet own = StateCondition.among(states).in(chain);
      if (own.intersects(members)) {
        if (!BitSets.difference(own, members).isEmpty()) {
          return Optional.empty();
        }
        inside.addAll(states);
      }
    }
    return Optional.of(inside);
  }

  private StateCondition all() {
    return StateCondition.among(classes.stream().flatMap(List::stream).toList());
  }

  @Override
  public TimeDistribution time() {
    return new TimeDistribution(TruncatedPassage.passage(model, from, all()), model.time());
  }

  private Real chanceOf(List<Value> states, boolean arriving) {
    return new TruncatedHitting(model, from, StateCondition.among(states), StateCondition.NONE)
        .chance(arriving);
  }

  @Override
  public Reportable into() {
    return new EndingChances(model, classes, states -> chanceOf(states, true));
  }
}
