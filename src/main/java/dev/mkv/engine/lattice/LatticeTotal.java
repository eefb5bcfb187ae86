package dev.mkv.engine.lattice;

import dev.mkv.base.Failure;
import dev.mkv.base.Lazy;
import dev.mkv.lang.check.Term;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.StateFunction;
import dev.mkv.model.infinite.LatticeWalk;
import dev.mkv.numeric.lattice.LatticePoint;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import dev.mkv.query.TotalAnswer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The total of a reward that is 0 at all but a few points of a lattice, or of its projection. */
final class LatticeTotal implements TotalAnswer {
  private final Question.Accumulation question;
  private final LatticeWalk walk;
  private final Planner others;
  private final Supplier<TotalAnswer> unprojected;

  LatticeTotal(Question.Accumulation question, LatticeWalk walk, Planner others) {
    this.question = question;
    this.walk = walk;
    this.others = others;
    unprojected = Lazy.of(() -> others.answer(question));
  }

  @Override
  public Real within(Real horizon) {
    return unprojected.get().within(horizon);
  }

  @Override
  public Real forever() {
    return Projection.keeping(
            question.model(), walk, List.of(question.stops()), question.quantities())
        .flatMap(this::forever)
        .orElseGet(() -> unprojected.get().forever());
  }

  private Optional<Real> forever(Projection projection) {
    Model model = question.model();
    Set<LatticePoint> stops = projection.points(question.stops()).orElse(null);
    if (stops == null) {
      return Optional.empty();
    }
    SparseDistribution from = question.start().require();
    var paths =
        new StoppedWalk(projection, from, StoppedWalk.inside(model, from, question.stops()), stops);
    Optional<Real> total = byGreen(paths, stops);
    if (total.isEmpty() && paths.isEnclosed()) {
      var simpler =
          new Question.Accumulation(
              projection.chain(),
              question.start(),
              question.reward(),
              question.stops(),
              question.weights());
      return Optional.of(others.answer(simpler).forever());
    }
    return total;
  }

  private Optional<Real> byGreen(StoppedWalk paths, Set<LatticePoint> stops) {
    StateFunction reward = question.reward().function();
    if (reward.term() instanceof Term.Constant constant) {
      Real rate = constant.value().asReal();
      return rate.isZero() || rate.isInfinite()
          ? Optional.empty()
          : paths
              .answer(question.model(), effort -> paths.mean(hit -> hit.meanTime(effort)))
              .map(rate::times);
    }
    return paths
        .projection
        .values(question.reward())
        .filter(values -> values.values().stream().allMatch(v -> v.hasSign() && !v.isInfinite()))
        .flatMap(
            values -> {
              values.keySet().removeAll(stops);
              return part(paths, values, 1)
                  .flatMap(gains -> part(paths, values, -1).map(losses -> net(gains, losses)));
            });
  }

  /** The total of the rewards that have one sign, as a size. */
  private Optional<Real> part(StoppedWalk paths, Map<LatticePoint, Real> values, int sign) {
    Map<LatticePoint, Real> own = new HashMap<>(values);
    own.values().removeIf(value -> value.signum() != sign);
    own.replaceAll((point, value) -> value.abs());
    return paths.answer(question.model(), effort -> paths.mean(hit -> hit.total(own, effort)));
  }

  private Real net(Real gains, Real losses) {
    if (gains.isInfinite() && losses.isInfinite()) {
      throw new Failure(
          "this total has no value, as "
              + question.model().title()
              + " is recurrent, and both gains and loses without end",
          "give it a `within`, an `until` or a `discount`");
    }
    return gains.minus(losses);
  }
}
