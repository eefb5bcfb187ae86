package dev.mkv.engine.truncated;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.engine.listed.ListedSupport;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Bool;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Label;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Text;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.StateFunction;
import dev.mkv.model.infinite.TailRewards;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.analysis.RewardRates;
import dev.mkv.numeric.infinite.FoldedRewards;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.PhaseFormulas;
import dev.mkv.numeric.infinite.SlopeBounds;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is averaged or summed over an infinite chain's states, in each form that a bound needs.
 *
 * @param growth bounds it at every state
 * @param listed gives it at the states of a truncation
 * @param far reads its formulas on a tail, or fails as {@link Undecided}
 * @param varies whether it may change with the parameter of a derivative
 */
record Integrand(
    Supplier<GrowthBound> growth,
    Function<ListedChain, Vector> listed,
    Function<TailRewards, PhaseFormulas> far,
    BooleanSupplier varies) {
  /** The share of the tolerance that the rounding errors of a folded reward may take. */
  private static final double SHARE_OF_ROUNDING = 0.25;

  static final Integrand ONE = constant(Rational.ONE);

  static Integrand constant(Real number) {
    return new Integrand(
        () -> new GrowthBound(number.plain().abs().upper(), 0),
        chain -> Pointwise.constant(number, chain.size()),
        tail -> tail.constant(number),
        () -> number instanceof Augmented);
  }

  /** One of which only the growth is known. */
  static Integrand bounded(Supplier<GrowthBound> growth, BooleanSupplier varies) {
    var unknown = new Undecided("what it averages has no formula far out");
    return new Integrand(
        growth,
        chain -> {
          throw unknown;
        },
        tail -> {
          throw unknown;
        },
        varies);
  }

  /** A number. For one on moves, that is what a state earns by its moves. */
  static Integrand of(Model model, Quantity quantity) {
    Supplier<GrowthBound> growth = () -> RewardGrowth.of(model, quantity);
    if (!quantity.onMoves()) {
      return new Integrand(
          growth,
          quantity::on,
          tail -> tail.of(quantity.function()),
          () -> mayVary(quantity.function()));
    }
    return new Integrand(
        growth,
        chain -> {
          RewardRates rates = new ListedSupport(chain).earnings(quantity);
          return Pointwise.minus(rates.gains(), rates.losses());
        },
        tail -> tail.earnings(quantity.stepFunction()),
        () -> true);
  }

  /** The function that is 1 on a set and 0 elsewhere. */
  static Integrand indicator(StateCondition set) {
    return indicator(() -> set);
  }

  /** The same for a set that is made only if it is needed. */
  static Integrand indicator(Supplier<StateCondition> set) {
    return new Integrand(
        () -> GrowthBound.UNIT,
        chain -> Vector.indicator(set.get().in(chain), chain.size()),
        tail -> indicator(set.get(), tail),
        () -> false);
  }

  private static PhaseFormulas indicator(StateCondition set, TailRewards tail) {
    PhaseFormulas own =
        set.test()
            .map(test -> tail.of(test.function()))
            .orElseGet(() -> tail.indicator(set.members()));
    return set.isComplemented() ? tail.constant(Rational.ONE).with(own, TailFunction::minus) : own;
  }

  private static boolean mayVary(StateFunction function) {
    return Terms.any(
        function.term(),
        term ->
            term instanceof Term.Constant constant
                ? mayVary(constant.value())
                : term instanceof Term.Read read && mayVary(function.env().find(read.variable())));
  }

  private static boolean mayVary(@Nullable Value value) {
    if (value instanceof Num number) {
      return number.value() instanceof Augmented;
    }
    if (value instanceof Sequence || value instanceof Tuple || value instanceof SetValue) {
      return !(value.items() instanceof IntRange)
          && value.items().stream().anyMatch(Integrand::mayVary);
    }
    return !(value == null
        || value instanceof Int
        || value instanceof Bool
        || value instanceof Label
        || value instanceof Text);
  }

  Integrand plus(Integrand other) {
    return with(other, GrowthBound::plus, Pointwise::plus, TailFunction::plus);
  }

  Integrand times(Integrand other) {
    return with(other, GrowthBound::times, Pointwise::times, TailFunction::times);
  }

  private Integrand with(
      Integrand other,
      BinaryOperator<GrowthBound> bounds,
      BinaryOperator<Vector> vectors,
      BinaryOperator<TailFunction> formulas) {
    return new Integrand(
        () -> bounds.apply(growth.get(), other.growth.get()),
        chain -> vectors.apply(listed.apply(chain), other.listed.apply(chain)),
        tail -> far.apply(tail).with(other.far.apply(tail), formulas),
        () -> varies.getAsBoolean() || other.varies.getAsBoolean());
  }

  /**
   * A bound on its growth on a line. Where its terms give none, as with a loop over a list of
   * finite cells, its formulas may.
   */
  GrowthBound growthOn(Truncation truncation) {
    try {
      return growth.get();
    } catch (Undecided unbounded) {
      try {
        return truncation
            .segment()
            .growth(
                listed.apply(truncation.chain()),
                direction -> far.apply(truncation.rewards(direction)));
      } catch (Undecided unreadable) {
        throw unbounded;
      }
    }
  }

  /** Its derivative on a segment of a line, or null if it has none. */
  SlopeBounds.@Nullable RewardSlope slope(Truncation truncation) {
    return Refinement.isAugmented(truncation.chain().model()) && varies.getAsBoolean()
        ? new SlopeBounds.RewardSlope(
            listed.apply(truncation.chain()), direction -> far.apply(truncation.rewards(direction)))
        : null;
  }

  /**
   * The better of an answer on a segment of a line, and the one that folding this reward gives (see
   * {@link FoldedRewards}). That is tried only if the first leaves too much out.
   */
  TruncatedValue improved(
      TruncatedValue plain,
      Truncation truncation,
      BiFunction<FoldedRewards, FoldedRewards.Reward, Optional<TruncatedValue>> question) {
    ComputeSettings settings = truncation.chain().settings();
    if (plain.cutOff() == 0
        || Refinement.isAugmented(truncation.chain().model())
        || settings.accepts(plain.cutOff() / Refinement.SHARE, plain.value().value())) {
      return plain;
    }
    return FoldedRewards.of(truncation.segment())
        .flatMap(folded -> reward(truncation, folded).flatMap(own -> question.apply(folded, own)))
        // Folding subtracts, so a very small answer may lose its digits.
        .filter(
            found ->
                settings.accepts(found.value().bound() / SHARE_OF_ROUNDING, found.value().value()))
        .filter(found -> found.cutOff() < plain.cutOff())
        .orElse(plain);
  }

  private Optional<FoldedRewards.Reward> reward(Truncation truncation, FoldedRewards folded) {
    try {
      PhaseFormulas formulas = far.apply(truncation.rewards(folded.direction()));
      return Optional.of(new FoldedRewards.Reward(listed.apply(truncation.chain()), formulas));
    } catch (Failure | ScriptError unreadable) {
      return Optional.empty();
    }
  }
}
