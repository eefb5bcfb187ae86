package dev.mkv.model.infinite;

import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.VariantModel;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.lattice.LatticePoint;
import dev.mkv.numeric.lattice.StepLaw;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.Optional;

/**
 * A chain whose states are a whole lattice, and which takes the same steps at every one of them.
 * Each cell of the state is one coordinate of a point.
 */
public final class LatticeWalk {
  private final long[] origin;
  private final StepLaw law;
  private final Real stay;

  /** What is kept with a chain, whether it is a walk or not. */
  private record Reading(Optional<LatticeWalk> walk) {}

  private LatticeWalk(Model model) {
    origin = new long[model.space().packing().cells()];
    for (StateSpace.Axis axis : model.space().axes()) {
      long zero = axis.domain().ordinal(Value.of(0));
      Arrays.fill(origin, axis.firstCell(), axis.firstCell() + axis.cells(), zero);
    }
    ExactRow row = model.row(origin);
    law =
        new StepLaw(
            origin.length, Lists.mapped(row.moves().states(), this::point), row.moves().weights());
    stay = row.stay();
  }

  /** The chain as a walk, if its rules show that it is one. */
  public static Optional<LatticeWalk> of(Model model) {
    return model
        .attachment(
            Reading.class,
            () ->
                new Reading(isWalk(model) ? Optional.of(new LatticeWalk(model)) : Optional.empty()))
        .walk();
  }

  /** The number of coordinates. */
  public int dimension() {
    return origin.length;
  }

  /** The steps other than 0, with their probabilities or rates. */
  public StepLaw law() {
    return law;
  }

  /** The probability of staying put, in discrete time. */
  public Real stay() {
    return stay;
  }

  /** The coordinates of a state. */
  public LatticePoint point(long[] valuation) {
    return LatticePoint.of(origin.length, k -> valuation[k] - origin[k]);
  }

  /** The state that has some coordinates. */
  public long[] valuation(LatticePoint point) {
    return point.plus(LatticePoint.of(origin)).coordinates().toArray();
  }

  public RecurrenceVerdict verdict() {
    return law.verdict();
  }

  private static boolean isWalk(Model model) {
    if (model.usesStep() || !model.space().axes().stream().allMatch(LatticeWalk::isWhole)) {
      return false;
    }
    if (model instanceof VariantModel variant && variant.onlyReweighs()) {
      return of(variant.base).isPresent();
    }
    ChainRules rules = RuleBased.rulesOf(model);
    return rules != null && new ShiftRules(rules.space).onlyShift(rules.commands);
  }

  private static boolean isWhole(StateSpace.Axis axis) {
    IntRange range = axis.domain().range();
    return range != null && range.lacksFirst() && range.lacksLast() && range.step() == 1;
  }
}
