package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.analysis.Tolerance;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;

/** The mean of finite optimal values over a start, held to the tolerance. */
final class StartMean {
  private StartMean() {}

  /**
   * Averages the values, and fails unless the error is small beside the mean of their sizes.
   *
   * @param hasKink whether somewhere two equally good choices have different slopes. That has
   *     widened the slope of every value that it bears on.
   */
  static Real of(
      InitialLaw start,
      IntFunction<Real> value,
      IntToDoubleFunction size,
      boolean hasKink,
      ComputeSettings settings) {
    Real mean = Rational.ZERO;
    double scale = 0;
    for (int k = 0; k < start.states().length; k++) {
      Real mass = start.masses().get(k);
      Real own = value.apply(start.states()[k]);
      mean = start.states().length == 1 ? own : mean.plus(mass.times(own));
      scale += mass.plain().value() * size.applyAsDouble(start.states()[k]);
    }
    if (hasKink) {
      Real slope = Dual.slope(mean);
      if (!settings.accepts(slope.bound(), slope.value())) {
        throw new Failure(
            "there is no derivative here, since policies that are equally good at this very value"
                + " of the parameter change with it at different rates",
            "ask at a value a little to one side, or give a policy with `follow`");
      }
    }
    return Tolerance.keep(settings, mean, Math.max(scale, Math.abs(mean.plain().value())));
  }
}
