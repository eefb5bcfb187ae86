package dev.mkv.engine.branching;

import dev.mkv.base.Lazy;
import dev.mkv.engine.branching.Population.SizeFunction;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.query.ApproximableLaw;
import dev.mkv.query.EndlessLaw;
import dev.mkv.query.LawReading;
import dev.mkv.query.Quantity;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The law of the size of one generation, perhaps given that somebody is left. Its moments, the
 * masses of its small sizes and its generating function come from that of the children. The rest is
 * left to the other engines.
 */
final class Generation implements EndlessLaw {
  /** The most generations through which a generating function is composed. */
  private static final long MAX_COMPOSED = 1_000_000;

  /** The most generations times the square of the number of sizes whose masses are found. */
  private static final double MAX_WORK = 2e7;

  private static final SizeFunction SIZE =
      new SizeFunction(List.of(Rational.ZERO, Rational.ONE), List.of());

  private final Population population;
  private final Real time;
  private final boolean givenAlive;
  private final Supplier<Value> others;
  private List<Real> masses = List.of();

  private Generation(Population population, Real time, boolean givenAlive, Supplier<Value> others) {
    this.population = population;
    this.time = time;
    this.givenAlive = givenAlive;
    this.others = others;
  }

  /** The answer at each time, if the reading is one that the generating function can serve. */
  static Optional<Function<Real, Value>> reading(
      Population population, LawReading reading, Supplier<Function<Real, Value>> others) {
    boolean givenAlive = !reading.given().isAbsent();
    if (givenAlive && !population.isSurvival(reading.given())) {
      return Optional.empty();
    }
    Function<Real, Generation> at =
        time ->
            new Generation(population, time, givenAlive, Lazy.of(() -> others.get().apply(time)));
    if (reading.subject() instanceof LawReading.Law law) {
      Quantity observable = law.observable();
      boolean isSize =
          observable == null
              || (observable.type() == Type.INT
                  && population.function(observable).filter(SIZE::equals).isPresent());
      return isSize ? Optional.of(at::apply) : Optional.empty();
    }
    Optional<SizeFunction> function =
        reading.subject() instanceof LawReading.Mean mean
            ? population.function(mean.quantity())
            : population.indicator(((LawReading.Probability) reading.subject()).event());
    return function.map(read -> time -> at.apply(time).value(read));
  }

  private Value value(SizeFunction function) {
    return expect(function).map(Value::of).orElseGet(others);
  }

  /** The mean of a function, or nothing if it cannot be had to the tolerance. */
  private Optional<Real> expect(SizeFunction function) {
    List<Real> corrections = function.corrections();
    if (!findMasses(corrections.size() - 1)) {
      return Optional.empty();
    }
    Real constant = function.constant();
    Real rising =
        function.polynomial().size() == 1
            ? Rational.ZERO
            : population.moments(function.rising()).at(Reals.floor(time));
    for (int size = 1; size < corrections.size(); size++) {
      rising = rising.plus(corrections.get(size).times(masses.get(size)));
    }
    Real mean;
    if (givenAlive) {
      Real alive = population.time().survival(time);
      if (alive.isZero() || alive.mayVanish()) {
        return Optional.empty();
      }
      mean = constant.plus(rising.dividedBy(alive));
    } else if (corrections.isEmpty() || corrections.get(0).isZero()) {
      mean = constant.plus(rising);
    } else {
      Real extinct = population.time().cdf(time);
      mean =
          rising
              .plus(function.atZero().times(extinct))
              .plus(constant.times(Rational.ONE.minus(extinct)));
    }
    return Optional.of(mean).filter(population::isAccurate);
  }

  /** Finds the masses of the sizes from 1 to a largest, and says whether that is within reach. */
  private boolean findMasses(int largest) {
    if (largest < Math.max(1, masses.size())) {
      return true;
    }
    if (time.plain().value() * (largest + 1) * (largest + 1) > MAX_WORK) {
      return false;
    }
    masses = population.extinction().sizes(population.ancestors(), Reals.floor(time), largest);
    return true;
  }

  /** The same law as the other engines give it, which can list its likely outcomes. */
  private Distribution listed() {
    return (Distribution) others.get();
  }

  /** The probability of some of the sizes up to a number, if that is a small count. */
  private Optional<Real> probabilityUpTo(Real x, boolean all) {
    if (!(x instanceof Rational count)
        || !count.isWhole()
        || count.signum() < 0
        || count.value() > Population.MAX_SIZE) {
      return Optional.empty();
    }
    int largest = (int) count.value();
    return expect(SizeFunction.indicator(largest, size -> all || size == largest, false));
  }

  @Override
  public Real mass(Value outcome) {
    return probabilityUpTo(outcome.asReal(), false).orElseGet(() -> listed().mass(outcome));
  }

  @Override
  public Real cdf(Real x) {
    return probabilityUpTo(x, true).orElseGet(() -> listed().cdf(x));
  }

  @Override
  public Real mean() {
    return expect(SIZE).orElseGet(() -> listed().mean());
  }

  @Override
  public Real variance() {
    var square = new SizeFunction(List.of(Rational.ZERO, Rational.ZERO, Rational.ONE), List.of());
    return expect(square)
        .map(second -> second.minus(Reals.power(mean(), 2)))
        .filter(population::isAccurate)
        .orElseGet(() -> listed().variance());
  }

  @Override
  public Real pgf(Real s) {
    if (!givenAlive
        && !s.isInfinite()
        && s.signum() >= 0
        && s.plain().value() <= 1
        && Reals.floor(time) <= MAX_COMPOSED) {
      Real value =
          population.ancestors().at(population.extinction().composed(Reals.floor(time), s));
      if (population.isAccurate(value)) {
        return value;
      }
    }
    return listed().pgf(s);
  }

  @Override
  public Approximation approximation(double error) {
    return listed() instanceof ApproximableLaw law
        ? law.approximation(error)
        : new Approximation(support(), 0);
  }

  @Override
  public Part likelyPart() {
    return listed() instanceof EndlessLaw law
        ? law.likelyPart()
        : new Part(population.model().space().heading(), "state", support(), true);
  }

  @Override
  public Value quantile(Real level) {
    return listed().quantile(level);
  }

  @Override
  public Support support() {
    return listed().support();
  }

  @Override
  public String title() {
    return "a distribution on infinitely many states";
  }

  @Override
  public List<ReportBlock> report() {
    return listed().report();
  }

  @Override
  public Value data() {
    return listed().data();
  }
}
