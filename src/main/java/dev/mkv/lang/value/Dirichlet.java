package dev.mkv.lang.value;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.numbers.gamma.LogGamma;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.AhrensDieterMarsagliaTsangGammaSampler;

/** Dirichlet's law of shares that sum to 1. {@code d[x]} is its density. */
public record Dirichlet(@Override String title, List<Real> shapes) implements PartialLaw {
  /** Allowed for the rounding of each term of the density's logarithm. */
  private static final double TERM_ERROR = 1e-14;

  /** Shares that sum to exactly 1, so that they can be a row's weights. */
  public Value draw(UniformRandomProvider random) {
    // A gamma draw of shape a is one of shape a + 1 times U^(1/a), whose logarithm cannot
    // underflow.
    double[] logs = new double[shapes.size()];
    int largest = 0;
    for (int k = 0; k < logs.length; k++) {
      double shape = shapes.get(k).value();
      double gamma = AhrensDieterMarsagliaTsangGammaSampler.of(random, shape + 1, 1).sample();
      logs[k] = Math.log(gamma) + Math.log1p(-random.nextDouble()) / shape;
      largest = logs[k] > logs[largest] ? k : largest;
    }
    double top = logs[largest];
    double sum = Arrays.stream(logs).map(log -> Math.exp(log - top)).sum();
    Value[] shares = new Value[logs.length];
    Real left = Rational.ONE;
    for (int k = 0; k < logs.length; k++) {
      Real share = k == largest ? Rational.ZERO : Rational.of(Math.exp(logs[k] - top) / sum);
      shares[k] = Value.of(share);
      left = left.minus(share);
    }
    shares[largest] = Value.of(left);
    return Value.of(List.of(shares));
  }

  @Override
  public Real mass(Value outcome) {
    List<Real> shares = Lists.mapped(outcome.items(), Value::asReal);
    if (shares.size() != shapes.size()
        || !Reals.close(Reals.sum(shares), Rational.ONE)
        || shares.stream().anyMatch(share -> !(share.lower() > 0))) {
      throw new Failure(
          "the density of " + title + " is not defined at " + Notation.of(outcome),
          "give " + Words.count(shapes.size(), "positive share") + " that sum to 1");
    }
    Real log = logGamma(Reals.sum(shapes));
    for (int k = 0; k < shares.size(); k++) {
      Real shape = shapes.get(k);
      log =
          log.plus(shape.minus(Rational.ONE).times(Reals.log(shares.get(k))))
              .minus(logGamma(shape));
    }
    return Reals.exp(log);
  }

  private static Real logGamma(Real x) {
    double value = LogGamma.value(x.value());
    double slope = 1 / x.lower() + Math.abs(Math.log(x.upper()));
    return Real.within(value, TERM_ERROR * (1 + Math.abs(value)) + slope * x.bound());
  }

  private Value means() {
    Real sum = Reals.sum(shapes);
    return Value.of(Lists.<Real, Value>mapped(shapes, shape -> Value.of(shape.dividedBy(sum))));
  }

  @Override
  public Failure refusal() {
    return new Failure(
        title + " is a continuous law of lists, so it has only a density",
        "take lists from it with `draw`; one share by itself has a `beta` law");
  }

  @Override
  public List<ReportBlock> report() {
    return List.of(new ReportBlock.Remark(title + ": mean " + Notation.of(means())));
  }

  @Override
  public Value data() {
    return RecordValue.of(List.of("law", "mean"), Value.of(title), means());
  }
}
