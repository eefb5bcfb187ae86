package dev.mkv.engine.series;

import dev.mkv.base.Lazy;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.analysis.TimeLaw;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.Question;
import dev.mkv.query.TimeDistribution;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A passage, a return or an exit, whose chance and moments are sums of series. */
final class SeriesArrival implements ArrivalTime, TimeLaw {
  private final Question.Arrival question;
  private final SparseDistribution from;
  private final LaterEngines fallback;
  private final Supplier<ArrivalTime> later;
  private final StateReward target;
  private final List<StateReward> stops;
  private final Supplier<Real> mean = Lazy.of(this::meanBySeries);
  private @Nullable CensoredChain censored;

  SeriesArrival(Question.Arrival question, SparseDistribution from, LaterEngines fallback) {
    this.question = question;
    this.from = from;
    this.fallback = fallback;
    later = fallback.answer(question);
    target = StateReward.of(fallback.line(), question.target());
    stops = List.of(target, StateReward.of(fallback.line(), question.avoided()));
  }

  /** A chance is worth a formula if the chain may escape, and a mean if it cannot. */
  private CensoredChain censored(boolean escaping) {
    if (censored == null) {
      censored =
          new CensoredChain(
              fallback.line(),
              new CensoredChain.Scope(stops, List.of(), escaping),
              from,
              question.kind() == Question.Arrival.Kind.RETURN);
    }
    return censored;
  }

  private Distribution laterLaw() {
    return later.get().law();
  }

  @Override
  public Distribution law() {
    return new TimeDistribution(
        this, question.model().time(), question.kind() == Question.Arrival.Kind.EXIT);
  }

  @Override
  public Real ever() {
    return fallback.number(() -> censored(true).reach(target), () -> later.get().ever());
  }

  @Override
  public Real within(Real time) {
    return later.get().within(time);
  }

  @Override
  public Real never() {
    return fallback.number(
        () -> censored(true).never(), () -> laterLaw().mass(Value.of(Real.infinity())));
  }

  private Real meanBySeries() {
    return censored(false).surelyStops() ? censored(false).total(StateReward.ONE) : Real.infinity();
  }

  @Override
  public Real mean() {
    return fallback.number(mean, () -> laterLaw().mean());
  }

  @Override
  public Real variance() {
    return fallback.number(
        () ->
            mean.get().isInfinite()
                ? mean.get()
                : fallback.line().sums().variance(censored(false).meanSquare(), mean.get()),
        () -> laterLaw().variance());
  }

  @Override
  public Real at(Real time) {
    return laterLaw().mass(Value.of(time));
  }

  @Override
  public Real cdf(Real time) {
    return laterLaw().cdf(time);
  }

  @Override
  public Real quantile(Real level) {
    boolean beyondReach =
        !question.model().workspace.isAugmented()
            && fallback.either(
                () -> censored(true).reach(target).upper() < level.lower(), () -> false);
    return beyondReach ? Real.infinity() : laterLaw().quantile(level).asReal();
  }

  @Override
  public Real pgf(Real s) {
    return s.equals(Rational.ONE) ? ever() : laterLaw().pgf(s);
  }
}
