package dev.mkv.engine.reduced;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.lang.value.Distribution;
import dev.mkv.numeric.analysis.MixingTime;
import dev.mkv.numeric.analysis.QuantileSearch;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Question;
import dev.mkv.query.StartingPoint;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Finds the mixing time of an infinite chain from one start. The distance from the stationary law
 * never rises, so the time is found by doubling and bisection.
 */
final class MixingSearch {
  private final BasicQuestions chain;
  private final StartingPoint start;
  private final Real level;
  private final ComputeSettings settings;
  private final Map<Rational, Real> surpluses = new HashMap<>();

  MixingSearch(BasicQuestions chain, Question.Mixing question) {
    this.chain = chain;
    start = question.start();
    level = question.level();
    settings = chain.model().workspace.settings();
  }

  Real time() {
    chain.requireStationary("a mixing time");
    if (chain.period() > 1) {
      throw new Failure(
          "this chain never mixes, since it is periodic, with period " + chain.period(),
          "ask it of the lazy chain, with `of lazy`");
    }
    if (!start.isGiven()) {
      throw new Failure(
          chain.model().hasInfinitelyMany() + ", so it may have no worst start",
          "name a start with `from`");
    }
    if (level.lower() >= 1) {
      return Rational.ZERO;
    }
    Distribution stationary = chain.stationary();
    Function<Rational, Real> surplus =
        time -> surpluses.computeIfAbsent(time, any -> surplus(stationary, time));
    if (decided(Rational.ZERO, surplus).signum() >= 0) {
      return Rational.ZERO;
    }
    Real time =
        new QuantileSearch(chain.model().time(), this::fastestAtStart, settings, surplus)
            .find(Rational.ZERO);
    if (chain.isDiscrete() && time instanceof Rational step) {
      decided(step, surplus);
    }
    return time;
  }

  private double fastestAtStart() {
    return start.require().states().stream()
        .mapToDouble(state -> chain.model().row(state).moves().sum().plain().value())
        .max()
        .orElseThrow();
  }

  private Real surplus(Distribution stationary, Rational time) {
    Real surplus =
        level.minus(
            TotalVariation.between(
                    chain.after(start, time), stationary, outcome -> outcome, settings)
                .orElseThrow(chain.model()::tooManyToList));
    if (!surplus.hasSign() && surplus.bound() > level.value() / 4) {
      throw new Failure(
          "a distance of "
              + CorrectDigits.of(level)
              + " is too small to tell from the error of the computation",
          "ask for a larger distance, such as 1e-6");
    }
    return surplus;
  }

  private Real decided(Rational time, Function<Rational, Real> surplus) {
    Real value = surplus.apply(time);
    if (!value.hasSign() && !value.isZero()) {
      throw MixingTime.tooNear(time, level);
    }
    return value;
  }
}
