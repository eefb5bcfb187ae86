package dev.mkv.engine.branching;

import dev.mkv.model.infinite.BranchingProcess;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.query.Question;
import dev.mkv.query.TotalAnswer;
import java.util.Optional;
import java.util.function.Supplier;

/** The total of a polynomial in the size of a branching process, such as its total progeny. */
record BranchingTotal(
    Population population,
    Population.SizeFunction reward,
    Real factor,
    Supplier<TotalAnswer> others)
    implements TotalAnswer {
  /** Gives nothing unless the total ends at extinction, or earns nothing after it. */
  static Optional<TotalAnswer> of(
      Population population, Question.Accumulation question, Supplier<TotalAnswer> others) {
    BranchingProcess process = population.process();
    boolean stops = population.isExtinction(question.stops());
    if (!process.inSteps()
        || !question.weights().atEnd().isZero()
        || !(stops || (question.stops().isAbsent() && process.staysAtZero()))) {
      return Optional.empty();
    }
    return population
        .function(question.reward())
        .filter(reward -> reward.corrections().size() <= 1 && (stops || reward.atZero().isZero()))
        .map(reward -> new BranchingTotal(population, reward, question.weights().factor(), others));
  }

  @Override
  public Real within(Real horizon) {
    if (reward.constant().isZero()) {
      Real total = population.moments(reward.polynomial()).before(Reals.floor(horizon), factor);
      if (population.isAccurate(total)) {
        return total;
      }
    }
    return others.get().within(horizon);
  }

  @Override
  public Real forever() {
    Optional<Real> rising =
        reward.polynomial().size() == 1
            ? Optional.of(Rational.ZERO)
            : population.moments(reward.rising()).forever(factor);
    return rising
        .flatMap(this::withConstant)
        .filter(population::isAccurate)
        .orElseGet(() -> others.get().forever());
  }

  /** Adds the constant that each generation earns until the process dies out. */
  private Optional<Real> withConstant(Real rising) {
    Real constant = reward.constant();
    if (constant.isZero()) {
      return Optional.of(rising);
    }
    if (!factor.equals(Rational.ONE) || population.model().workspace.numbers().isExact()) {
      return Optional.empty();
    }
    Real steady = constant.times(population.time().mean());
    return steady.isInfinite() && rising.isInfinite() && steady.signum() != rising.signum()
        ? Optional.empty()
        : Optional.of(steady.plus(rising));
  }
}
