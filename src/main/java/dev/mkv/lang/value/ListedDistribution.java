package dev.mkv.lang.value;

import dev.mkv.base.Words;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** A distribution whose outcomes can be listed, so that its summaries are sums over them. */
public interface ListedDistribution extends Distribution {
  /** What its outcomes are called. */
  default String outcomeName() {
    return "value";
  }

  /** What its column of outcomes is headed with. */
  default String heading() {
    return outcomeName();
  }

  /** The mean of a function of the outcome. */
  default Real expect(Function<Value, Real> function) {
    Support support = support();
    Real sum = Rational.ZERO;
    for (int k = 0; k < support.size(); k++) {
      sum = sum.plus(support.masses().get(k).times(function.apply(support.outcomes().get(k))));
    }
    return sum;
  }

  @Override
  default Real mean() {
    return expect(Value::asReal);
  }

  @Override
  default Real variance() {
    // Measured from a fixed point near the mean, the mean's own error enters only squared.
    Real mean = mean();
    Real centre =
        mean instanceof Rational || mean.isExact()
            ? mean
            : Rational.of(mean.plain().value()).ball();
    return expect(x -> Reals.power(x.asReal().minus(centre), 2))
        .minus(Reals.power(mean.minus(centre), 2));
  }

  @Override
  default Real cdf(Real x) {
    Real below = expect(outcome -> Real.of(Reals.compare(outcome.asReal(), x) <= 0 ? 1 : 0));
    return below instanceof Rational || below.plain().value() < 0.5
        ? below
        : Rational.ONE.minus(
            expect(outcome -> Real.of(Reals.compare(outcome.asReal(), x) > 0 ? 1 : 0)));
  }

  /** A cdf that meets the level within its bound counts as reaching it, as in an exact tie. */
  @Override
  default Value quantile(Real level) {
    Support support = support();
    List<Integer> order = new ArrayList<>(Lists.lazy(support.size(), k -> k));
    order.removeIf(k -> support.masses().get(k).isZero());
    order.sort((a, b) -> ValueOrder.sorting(support.outcomes().get(a), support.outcomes().get(b)));
    // The nearer tail is summed, so that a level close to 1 is not lost in rounding.
    boolean fromTop = level.plain().value() > 0.5;
    if (fromTop) {
      Collections.reverse(order);
    }
    Real room = fromTop ? Rational.ONE.minus(level) : level;
    for (int k : order) {
      room = room.minus(support.masses().get(k));
      Augmented.requireSign(room, "the quantile");
      boolean passed = room.hasSign() && room.signum() < 0;
      boolean met = room.isZero() || !room.hasSign();
      if (passed || (met && !fromTop) || (fromTop && level.equals(Rational.ONE))) {
        return support.outcomes().get(k);
      }
    }
    return support.outcomes().get(order.get(order.size() - 1));
  }

  @Override
  default Real pgf(Real s) {
    return expect(x -> Reals.power(s, x.asReal()));
  }

  @Override
  default List<ReportBlock> report() {
    Support support = support();
    List<List<Value>> rows =
        Lists.lazy(
            support.size(),
            k -> List.of(support.outcomes().get(k), Value.of(support.masses().get(k))));
    return List.of(new ReportBlock.Table(List.of(heading(), "probability"), rows, this::remainder));
  }

  /**
   * Describes the outcomes that are not shown: their number, their mass, and the likeliest outcome,
   * which may be among them.
   */
  private String remainder(int shown) {
    Support support = support();
    Real mass = Rational.ZERO;
    int likeliest = shown;
    double most = 0;
    for (int k = shown; k < support.size(); k++) {
      Real next = support.masses().get(k);
      mass = mass.plus(next);
      if (next.value() > most) {
        most = next.value();
        likeliest = k;
      }
    }
    String left =
        Words.count(support.size() - shown, "more " + outcomeName())
            + ", with probability "
            + CorrectDigits.of(mass)
            + " in all";
    return likeliest == shown
        ? left
        : left + "; the likeliest of them is " + Notation.of(support.outcomes().get(likeliest));
  }

  @Override
  default Value data() {
    Support support = support();
    return RecordValue.of(
        List.of("states", "probabilities"),
        Value.of(support.outcomes()),
        Value.of(Lists.lazy(support.size(), k -> Value.of(support.masses().get(k)))));
  }
}
