package dev.mkv.engine.simulated;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.PartialLaw;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.LawReading;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The law of the state, or of a function of it. Each part that is read is a question of its own.
 */
final class SimulatedLaw implements PartialLaw {
  private final Model model;
  private final @Nullable Quantity observable;
  private final Span span;
  private final BiFunction<LawReading.Subject, List<Value>, Real> simulate;

  /**
   * Takes null for the state itself, whose errors are placed at {@code span}.
   *
   * @param simulate finds a probability or a mean, given what was asked for
   */
  SimulatedLaw(
      Model model,
      @Nullable Quantity observable,
      Span span,
      BiFunction<LawReading.Subject, List<Value>, Real> simulate) {
    this.model = model;
    this.observable = observable;
    this.span = span;
    this.simulate = simulate;
  }

  private Quantity quantity() {
    return observable != null ? observable : Quantity.named(model, "state", span);
  }

  @Override
  public Real mass(Value outcome) {
    StateCondition event =
        observable != null
            ? observable.compared(Operator.EQUAL, outcome)
            : StateCondition.among(
                List.of(quantity().type() == Type.INT ? Num.asCount(outcome) : outcome));
    return simulate.apply(new LawReading.Probability(event), List.of(outcome));
  }

  @Override
  public Real cdf(Real x) {
    if (x.isInfinite()) {
      return Real.of(x.signum() > 0 ? 1 : 0);
    }
    StateCondition event = quantity().compared(Operator.AT_MOST, Value.of(x));
    return simulate.apply(new LawReading.Probability(event), List.of(Value.of(x)));
  }

  @Override
  public Real mean() {
    return simulate.apply(new LawReading.Mean(quantity().asReal()), List.of());
  }

  @Override
  public Failure refusal() {
    return new Failure(
        "`estimate` finds only `[x]`, `cdf` and `.mean` of a distribution",
        "estimate the `expect` or the `probability` that you need");
  }

  @Override
  public String title() {
    return "a simulated distribution";
  }
}
