package dev.mkv.library.properties;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Lazy;
import dev.mkv.base.Words;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.prism.PropertyOperator;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Bool;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.StateFunction;
import dev.mkv.numeric.analysis.Tolerance;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.BitSets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the properties of a model at one setting of its constants, from the innermost operator
 * outward.
 *
 * <p>A comparison is never guessed. A bound of 0 or 1 on a probability is decided on the graph, and
 * any other by the error bound of the number. Where that does not decide it, the number is worked
 * out again in exact arithmetic.
 */
public final class PropertyEvaluator {
  private final BoundModel model;
  private final Map<Variable, PropertyOperator> operators;
  private final Span span;

  /** The evaluator in exact arithmetic, or null if this is that one. */
  private final @Nullable Supplier<PropertyEvaluator> exact;

  /** Gives the states where a condition holds. They are the same in either arithmetic. */
  private final Function<Term, BitSet> conditions;

  private final Map<Use, IntFunction<Value>> known = new HashMap<>();
  private final List<Value> printed = new ArrayList<>();

  private record Use(Variable operator, BitSet wanted) {}

  /** Takes the model in ordinary numbers, and a way to make it in exact ones. */
  public PropertyEvaluator(
      BoundModel model,
      Supplier<BoundModel> exactModel,
      Map<Variable, PropertyOperator> operators,
      Span span) {
    this.model = model;
    this.operators = operators;
    this.span = span;
    conditions = this::states;
    exact = Lazy.of(() -> new PropertyEvaluator(exactModel.get(), this));
  }

  private PropertyEvaluator(BoundModel exactModel, PropertyEvaluator ordinary) {
    model = exactModel;
    operators = ordinary.operators;
    span = ordinary.span;
    conditions = ordinary.conditions;
    exact = null;
  }

  /**
   * The answer to a property. With several initial states, a condition must hold in all of them,
   * and a number gives its least and its greatest value.
   */
  public Value answer(Term property) {
    if (model.model.isInfinite() && !model.source.hasDecisions()) {
      return new UnlistedProperties(model, operators).answer(property);
    }
    NumberedStates listed = model.states();
    var initial = new BitSet();
    model
        .model
        .start()
        .orElseThrow()
        .states()
        .forEach(state -> initial.set(listed.stateSet().indexOf(state)));
    IntFunction<Value> values = values(property, initial);
    if (property.type() == Type.BOOL) {
      return FilterSummaries.of(PropertyOperator.Reduction.FORALL, values, initial);
    }
    boolean single =
        initial.cardinality() == 1
            || property.type() instanceof Type.Tuple
            || !Terms.anyFree(property, this::varies);
    return FilterSummaries.of(
        single ? PropertyOperator.Reduction.FIRST : PropertyOperator.Reduction.RANGE,
        values,
        initial);
  }

  /**
   * What the filters {@code print} and {@code printall} have listed: records of a state and its
   * value.
   */
  public List<Value> printed() {
    return printed;
  }

  private boolean varies(Variable variable) {
    PropertyOperator operator = operators.get(variable);
    if (operator instanceof PropertyOperator.Summary summary) {
      return summary.reduction().keepsStates();
    }
    return operator != null || model.model.space().variables().contains(variable);
  }

  private BitSet states(Term condition) {
    NumberedStates listed = model.states();
    BitSet all = BitSets.complement(new BitSet(), listed.size());
    if (!Terms.anyFree(condition, operators::containsKey)) {
      return Terms.isTrue(condition) ? all : model.function(condition, span).select(listed);
    }
    IntFunction<Value> values = values(condition, all);
    var states = new BitSet();
    all.stream().forEach(state -> states.set(state, values.apply(state).asBoolean()));
    return states;
  }

  /** A term by the state, to be read only at the wanted ones. */
  private IntFunction<Value> values(Term term, BitSet wanted) {
    StateSet states = model.states().stateSet();
    List<Variable> inner = Terms.free(term).stream().filter(operators::containsKey).toList();
    if (inner.isEmpty()) {
      StateFunction function = model.function(term, span);
      Function<long[], Value> evaluator =
          function.evaluator(function.compile(wanted.cardinality()));
      return state -> evaluator.apply(states.valuation(state));
    }
    if (term instanceof Term.Read read) {
      return operator(read.variable(), wanted);
    }
    List<IntFunction<Value>> operands = Lists.mapped(inner, variable -> operator(variable, wanted));
    Supplier<IntFunction<Value>> exactly =
        Lazy.of(() -> Objects.requireNonNull(exact).get().values(term, wanted));
    return state -> {
      model.states().settings().monitor().progress("evaluating", Double.NaN);
      Env env = model.model.space().bind(states.valuation(state), model.env);
      for (int k = 0; k < inner.size(); k++) {
        env = env.with(inner.get(k), operands.get(k).apply(state));
      }
      try {
        return model.evaluate(term, env);
      } catch (ScriptError undecided) {
        return orElse(undecided, () -> exactly.get().apply(state));
      }
    };
  }

  /** A value in exact arithmetic, where ordinary numbers met an error. */
  private Value orElse(ScriptError undecided, Supplier<Value> exactly) {
    if (exact == null) {
      throw undecided;
    }
    try {
      Value value = exactly.get();
      return value instanceof Num number ? Value.of(number.value().plain()) : value;
    } catch (ScriptError | Failure inexact) {
      throw undecided;
    }
  }

  private IntFunction<Value> operator(Variable variable, BitSet wanted) {
    var use = new Use(variable, wanted);
    IntFunction<Value> values = known.get(use);
    if (values == null) {
      PropertyOperator operator = Objects.requireNonNull(operators.get(variable));
      IntFunction<Value> unplaced =
          ScriptError.placing(operator.span(), () -> solve(operator, wanted));
      values = state -> ScriptError.placing(operator.span(), () -> unplaced.apply(state));
      known.put(use, values);
    }
    return values;
  }

  private IntFunction<Value> solve(PropertyOperator operator, BitSet wanted) {
    if (operator instanceof PropertyOperator.Summary summary) {
      return summarise(summary, wanted);
    }
    if (operator instanceof PropertyOperator.Threshold threshold) {
      IntPredicate holds = decide(threshold, wanted);
      return state -> Value.of(holds.test(state));
    }
    IntFunction<Real> numbers = measure((PropertyOperator.Measurement) operator, wanted).numbers();
    ComputeSettings settings = model.states().settings();
    return state -> {
      Real number = numbers.apply(state);
      return Value.of(number.isInfinite() ? number : Tolerance.keep(settings, number).simplest());
    };
  }

  private StartValues measure(PropertyOperator.Measurement measurement, BitSet wanted) {
    if (model.source.hasDecisions()) {
      return new ProcessMeasures(model, measurement, conditions).of(wanted);
    }
    return new ChainMeasures(model, measurement.span(), conditions)
        .of(measurement.measure(), wanted);
  }

  private IntPredicate decide(PropertyOperator.Threshold threshold, BitSet wanted) {
    Real level = model.constant(threshold.level());
    StartValues measured = measure(threshold.measurement(), wanted);
    StartValues.Extremes extremes = measured.extremes();
    IntUnaryOperator order;
    if (extremes != null) {
      requireProbability(level);
    }
    if (extremes != null && level.isZero()) {
      IntPredicate above = extremes.aboveZero().get();
      order = state -> above.test(state) ? 1 : 0;
    } else if (extremes != null && level.minus(Rational.ONE).isZero()) {
      IntPredicate below = extremes.belowOne().get();
      order = state -> below.test(state) ? -1 : 0;
    } else {
      return byValue(threshold, measured.numbers(), level, wanted);
    }
    return state -> threshold.accepts(order.applyAsInt(state));
  }

  static void requireProbability(Real level) {
    if (level.signum() < 0 || Reals.compareGuesses(level, Rational.ONE) > 0) {
      throw new Failure(
          "a probability cannot be compared with " + Notation.of(level),
          "give a bound from 0 to 1");
    }
  }

  /** The refusal of a comparison that the error bound of a number does not decide. */
  static ScriptError tie(PropertyOperator.Threshold threshold, String state, Real number) {
    return new ScriptError(
        threshold.span(),
        "in "
            + state
            + " the value is "
            + CorrectDigits.withBound(number)
            + ", which cannot be told from the bound, and it has no exact form",
        "move the bound a little, or ask for the value with `=?`");
  }

  private IntPredicate byValue(
      PropertyOperator.Threshold threshold, IntFunction<Real> numbers, Real level, BitSet wanted) {
    Supplier<IntPredicate> exactly =
        Lazy.of(() -> Objects.requireNonNull(exact).get().decide(threshold, wanted));
    return state -> {
      Real number = numbers.apply(state).simplest();
      try {
        return threshold.accepts(Reals.compare(number, level));
      } catch (Failure tooClose) {
        ScriptError undecided =
            tie(threshold, "state " + Notation.of(model.states().states().get(state)), number);
        return orElse(undecided, () -> Value.of(exactly.get().test(state))).asBoolean();
      }
    };
  }

  private IntFunction<Value> summarise(PropertyOperator.Summary summary, BitSet wanted) {
    BitSet states = conditions.apply(summary.states());
    PropertyOperator.Reduction reduction = summary.reduction();
    if (reduction == PropertyOperator.Reduction.PRINT
        || reduction == PropertyOperator.Reduction.PRINTALL) {
      IntFunction<Value> values = values(summary.value(), BitSets.union(states, wanted));
      states.stream()
          .forEach(
              state ->
                  print(
                      state,
                      values.apply(state),
                      reduction == PropertyOperator.Reduction.PRINTALL));
      return values;
    }
    IntFunction<Value> values = states.isEmpty() ? Value::of : values(summary.value(), states);
    Value whole = FilterSummaries.of(reduction, values, states);
    if (!reduction.keepsStates()) {
      return state -> whole;
    }
    BitSet best = attaining(summary, values, states, whole.asReal(), wanted);
    return state -> Value.of(best.get(state));
  }

  /**
   * The states whose value is the extreme one. Where error bounds leave several, exact values
   * choose.
   */
  private BitSet attaining(
      PropertyOperator.Summary summary,
      IntFunction<Value> values,
      BitSet states,
      Real extreme,
      BitSet wanted) {
    var best = new BitSet();
    boolean certain = true;
    for (int state : states.stream().toArray()) {
      Real value = values.apply(state).asReal();
      boolean infinite = value.isInfinite() || extreme.isInfinite();
      if (infinite ? Reals.compare(value, extreme) == 0 : value.minus(extreme).isZero()) {
        best.set(state);
      } else if (!infinite && !value.minus(extreme).hasSign()) {
        best.set(state);
        certain = false;
      }
    }
    if (certain || best.cardinality() == 1) {
      return best;
    }
    var undecided =
        new ScriptError(
            summary.span(),
            "the values of "
                + Words.count(best.cardinality(), "state")
                + " agree within their error bounds, and have no exact form",
            "ask for the states whose value is near the filter's `min` or `max`");
    Supplier<IntFunction<Value>> exactly =
        Lazy.of(() -> Objects.requireNonNull(exact).get().summarise(summary, wanted));
    var chosen = new BitSet();
    best.stream()
        .forEach(
            state ->
                chosen.set(state, orElse(undecided, () -> exactly.get().apply(state)).asBoolean()));
    return chosen;
  }

  private void print(int state, Value value, boolean zerosToo) {
    boolean zero =
        value instanceof Bool
            ? !value.asBoolean()
            : !(value instanceof Tuple) && value.asReal().isZero();
    if (zerosToo || !zero) {
      printed.add(
          RecordValue.of(List.of("state", "value"), model.states().states().get(state), value));
    }
  }
}
