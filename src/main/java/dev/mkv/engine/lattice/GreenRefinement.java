package dev.mkv.engine.lattice;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.model.Model;
import dev.mkv.numeric.infinite.AnswerAccuracy;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.lattice.GreenFunction;
import dev.mkv.numeric.lattice.WorkLimit;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Works out an answer from ever more accurate values of Green's function. */
final class GreenRefinement {
  /** The errors to aim for in those values, as shares of the tolerance. */
  private static final List<Double> ATTEMPTS = List.of(3e-2, 1e-4, 1e-6);

  private GreenRefinement() {}

  private static Real settle(Model model, Function<GreenFunction.Effort, Real> attempt) {
    ComputeSettings settings = model.workspace.settings();
    boolean exact = model.workspace.numbers().isExact();
    var work = new WorkLimit(settings.monitor());
    for (double share : ATTEMPTS) {
      Real answer =
          attempt.apply(new GreenFunction.Effort(exact ? 0 : share * settings.tolerance(), work));
      if (isAccurate(model, answer)) {
        return answer;
      }
    }
    throw new Undecided(
        "this answer is a difference of values of Green's function, which cancel beyond their"
            + " accuracy");
  }

  static boolean isAccurate(Model model, Real answer) {
    Real plain = answer.plain();
    if (plain.isInfinite() || answer.isExact()) {
      return true;
    }
    ComputeSettings settings = model.workspace.settings();
    if (!AnswerAccuracy.isAccurate(answer, 4, settings)) {
      return false;
    }
    Real slope = Dual.slope(answer);
    // A derivative that may be 0 is judged against the value.
    return slope instanceof Augmented
        || settings.accepts(slope.bound(), slope.hasSign() ? slope.value() : plain.value());
  }

  /**
   * The first result that is within the tolerance. If there is none it fails, except on a line or
   * for a {@code finite} question, where it gives nothing because the other engines may have an
   * answer.
   */
  static Optional<Real> settled(
      Model model, boolean finite, Function<GreenFunction.Effort, Real> attempt) {
    try {
      return Optional.of(settle(model, attempt));
    } catch (Undecided open) {
      if (finite || model.space().packing().cells() == 1) {
        return Optional.empty();
      }
      throw refusal(model, open);
    }
  }

  static Failure refusal(Model model, Undecided why) {
    return new Failure(
        model.title() + " is a walk on a lattice, and " + why.reason(), why.remedy());
  }
}
