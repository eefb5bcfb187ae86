package dev.mkv.model.drift;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.StateFunction;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.drift.ApproximateFormula;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Foster's criterion for a chain with any number of variables, and a function made of polynomials
 * and exponentials.
 */
public final class FosterByFaces implements FosterProof {
  private static final int MAX_LISTED = 200_000;

  /**
   * A function counts as bounded below on a face if it stays above minus this many times the sum of
   * its coefficients.
   */
  private static final Real DEPTH = Real.of(1 << 20);

  private final Model model;
  private final FaceDrift drift;
  private final FaceSearch falling;
  private final FaceSearch.@Nullable Counterexample sinking;
  private @Nullable List<Value> exceptions;

  /** Fails as {@link Undecided} if the rules or the function have no formulas far out. */
  public FosterByFaces(ChainRules rules, StateFunction function) {
    model = rules.model;
    drift = FaceDrift.of(rules, function);
    falling = new FaceSearch(rules.space, drift::drift);
    drift.renewBudget();
    sinking =
        falling.counterexample() != null
            ? null
            : new FaceSearch(rules.space, (face, effort) -> depth(face)).counterexample();
  }

  /**
   * How far the function is below a very low level. Finitely many faces have a least such level.
   */
  private @Nullable ApproximateFormula depth(Face face) {
    ExpRatio height = drift.height(face);
    if (height == null) {
      return null;
    }
    long[] corner = new long[face.dimension()];
    Real size =
        Reals.sum(height.numerator().majorant().coefficients())
            .dividedBy(height.denominator().at(corner));
    return ApproximateFormula.of(
        height.plus(ExpRatio.of(DEPTH.times(Rational.ONE.plus(size)))).negate());
  }

  @Override
  public boolean proved() {
    return falling.counterexample() == null && sinking == null;
  }

  @Override
  public String reason() {
    FaceSearch.Counterexample failure = falling.counterexample();
    if (failure != null) {
      return describe(failure)
          + (model.reachableOnly() ? ", whether or not the start reaches there" : "");
    }
    Real greatest = falling.greatestFarOut();
    String falls =
        "the drift is at most "
            + (greatest == null ? "some -ε" : CorrectDigits.of(greatest))
            + " outside a finite set";
    if (sinking == null) {
      return falls;
    }
    boolean sure = sinking.obstacle() == FaceSearch.Obstacle.NOT_NEGATIVE;
    return falls
        + ", but the function "
        + (sure ? "is not bounded below" : "may not be bounded below")
        + " along "
        + states(sinking, 0);
  }

  private String describe(FaceSearch.Counterexample failure) {
    String where = states(failure, failure.first());
    Real constant = failure.constant();
    return switch (failure.obstacle()) {
      case NOT_NEGATIVE ->
          "the drift is "
              + (constant == null ? "at least 0" : CorrectDigits.of(constant))
              + " at "
              + where;
      case TENDS_TO_ZERO -> "the drift is negative at " + where + ", but tends to 0";
      case INFINITE ->
          "the drift has no finite bound at "
              + where
              + ", as the function grows faster than the tail of a draw falls";
      case UNKNOWN -> "the sign of the drift could not be settled around " + where;
    };
  }

  private String states(FaceSearch.Counterexample ray, long first) {
    List<String> names = Lists.lazy(3, k -> Notation.of(model.space().state(ray.state(first + k))));
    return (model.space().axes().size() == 1 ? model.space().heading() + " = " : "")
        + (ray.direction().isEmpty() ? names.get(0) : String.join(", ", names) + " and so on");
  }

  @Override
  public @Nullable String unlistedExceptions() {
    FaceSearch.Counterexample failure = falling.counterexample();
    if (failure == null) {
      return falling.candidates() > MAX_LISTED
          ? "finitely many, but among too many states to list"
          : null;
    }
    return failure.obstacle() == FaceSearch.Obstacle.NOT_NEGATIVE ? "infinitely many" : "not known";
  }

  @Override
  public List<Value> exceptions() {
    String unlisted = unlistedExceptions();
    if (unlisted != null) {
      throw new Failure(
          "the exceptions are " + unlisted + ": " + reason(),
          "read `.proved`, or try another function");
    }
    if (exceptions == null) {
      drift.renewBudget();
      exceptions =
          falling.exceptions(model.workspace.settings().monitor()).keySet().stream()
              .map(model.space()::state)
              .toList();
    }
    return exceptions;
  }
}
