package dev.mkv.library.statistics;

import dev.mkv.base.Failure;
import dev.mkv.base.Parallel;
import dev.mkv.fit.likelihood.SamplingDistribution;
import dev.mkv.fit.model.Fit;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Lists;
import dev.mkv.library.call.Invocation;
import dev.mkv.model.NumberSystem;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Gradient;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The variance of a {@link Statistic}, as that of its tangent at the estimates. */
final class DeltaMethod implements NumberSystem {
  /** Up to so many estimates, each gets an evaluation of its own. */
  private static final int FEW = 12;

  private static final String RESAMPLE = "add `bootstrap 1000`";

  private final Invocation call;
  private final Statistic statistic;

  DeltaMethod(Invocation call, Statistic statistic) {
    this.call = call;
    this.statistic = statistic;
  }

  /** The variance of the statistic, which is exactly 0 if its error bound includes 0. */
  Real variance() {
    if (statistic.isStaged() || statistic.fits().size() > statistic.groups().size()) {
      throw call.error(
          Statistic.OPERAND,
          statistic.isStaged()
              ? "one fit here is built on another, which the delta method cannot follow"
              : "this uses different fits to the same data, and the delta method cannot tell how"
                  + " they vary together",
          RESAMPLE);
    }
    Real variance = Rational.ZERO;
    for (Fit fit : statistic.fits()) {
      SamplingDistribution sampling = fit.sampling();
      Real[] gradient = sampling.estimates().size() > FEW ? backward(fit, sampling) : null;
      variance =
          variance.plus(
              sampling.variance(
                  Arrays.asList(gradient == null ? forward(fit, sampling) : gradient)));
    }
    return variance.hasSign() ? variance : Rational.ZERO;
  }

  /** The gradient by reverse-mode differentiation, or null if some query does not support that. */
  private Real @Nullable [] backward(Fit fit, SamplingDistribution sampling) {
    List<Gradient> variables = Lists.mapped(sampling.estimates(), any -> Gradient.variable());
    try {
      return Gradient.partials(slope(fit, sampling, variables::get), variables);
    } catch (ScriptError | Failure cannot) {
      return null;
    }
  }

  private Real[] forward(Fit fit, SamplingDistribution sampling) {
    Real[] gradient = new Real[sampling.estimates().size()];
    try {
      Parallel.withWorkers(
          gradient.length,
          gradient.length > FEW,
          () ->
              k -> {
                call.monitor().progress("differentiating", (double) k / gradient.length);
                gradient[k] =
                    sampling.varies(k)
                        ? slope(fit, sampling, j -> j == k ? Rational.ONE : null)
                        : Rational.ZERO;
              });
    } catch (ScriptError error) {
      call.monitor().progress("differentiating", Double.NaN);
      throw new ScriptError(
          error.span(),
          "the delta method cannot be used: " + error.reason(),
          error.remedy().equals(Undecided.RESTRICT)
              ? RESAMPLE + ", or " + Undecided.RESTRICT
              : RESAMPLE);
    }
    return gradient;
  }

  /**
   * The statistic's slope, given those of a fit's estimates. An estimate with a null slope is held
   * constant.
   */
  private Real slope(Fit fit, SamplingDistribution sampling, IntFunction<@Nullable Real> slopes) {
    List<Real> moving = new ArrayList<>(sampling.estimates());
    for (int k = 0; k < moving.size(); k++) {
      Real slope = slopes.apply(k);
      if (slope != null && sampling.varies(k)) {
        moving.set(k, Dual.of(moving.get(k), slope));
      }
    }
    return Dual.slope(
        statistic.at(
            (original, made) ->
                original.equals(fit)
                    ? fit.at(made.workspace(), made.env(), moving)
                    : Statistic.unmoved(original, made),
            this));
  }
}
