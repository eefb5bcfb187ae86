package dev.mkv.model.derived;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.compile.CompiledFunction;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.StateFunction;
import dev.mkv.numeric.chain.StateSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A subset of a chain's states, given by a condition or as a collection. A state is tested by
 * itself, so the chain need not be listed.
 */
public final class StateSubset {
  /** How the user wrote it. */
  final String text;

  private final Predicate<long[]> test;
  private final @Nullable StateFunction condition;

  /** The collection that it was given as, or none if it has a condition. */
  private final List<Value> members;

  /** Values among which all its states are, if it was given as a collection. */
  private final @Nullable List<Value> candidates;

  private @Nullable BoundingBox boundingBox;

  /** Each thread's test of a subset, and whether there may be several threads. */
  record Tests(Supplier<Predicate<long[]>> each, boolean threadSafe) {}

  private StateSubset(
      String text,
      Predicate<long[]> test,
      @Nullable StateFunction condition,
      List<Value> members,
      @Nullable List<Value> candidates) {
    this.text = text;
    this.test = test;
    this.condition = condition;
    this.members = members;
    this.candidates = candidates;
  }

  /** The states that meet a condition. */
  public static StateSubset where(StateFunction condition, String text) {
    return new StateSubset(
        text, valuation -> condition.at(valuation).asBoolean(), condition, List.of(), null);
  }

  /** A collection of states. A range may run past them. */
  public static StateSubset of(Model model, List<Value> states, String text) {
    StateSpace space = model.space();
    if (states instanceof IntRange range) {
      return new StateSubset(
          text,
          valuation -> range.positionOf(space.state(valuation).asLong()) >= 0,
          null,
          range,
          range.count() <= Math.min(space.packing().boxSize(), StateSet.MAX_STATES) ? range : null);
    }
    StateSet members =
        StateSet.gathered(
            space.packing(), add -> states.forEach(state -> add.accept(model.valuationOf(state))));
    return new StateSubset(
        text, valuation -> members.indexOf(valuation) >= 0, null, states, states);
  }

  /** Whether a state lies in it, as a term. */
  Term condition(Term state, Span span) {
    return condition != null
        ? condition.term()
        : Term.Primitive.of(
            span,
            Type.BOOL,
            Operator.IN,
            state,
            new Term.Constant(new Type.ListOf(state.type()), Value.of(members)));
  }

  boolean contains(long[] valuation) {
    return test.test(valuation);
  }

  /** Whether it is proved to hold only finitely many of a chain's states. */
  boolean isBounded(Model model) {
    BoundingBox bounds = boundingBox(model);
    return candidates != null || (bounds != null && bounds.size() < IntRange.FAR / 4.0);
  }

  private @Nullable BoundingBox boundingBox(Model model) {
    if (boundingBox == null && condition != null) {
      boundingBox = new BoundingBox(model, condition);
    }
    return boundingBox;
  }

  /** Its tests, for about this many states. */
  Tests tests(double rows) {
    StateFunction function = condition;
    if (function == null) {
      return new Tests(() -> test, true);
    }
    Optional<Supplier<CompiledFunction>> compiled = function.compile(rows);
    return new Tests(
        () -> {
          Function<long[], Value> holds = function.evaluator(compiled);
          return valuation -> holds.apply(valuation).asBoolean();
        },
        compiled.isPresent());
  }

  /** Those of a chain's states that it holds. The chain's moves are not built for this. */
  StateSet statesOf(Model model) {
    StateSet states = search(model);
    if (states.size() == 0) {
      throw new Failure(
          "`" + text + "` leaves no state of " + model.title(),
          "check it against the states, which are " + model.space().describe());
    }
    return states;
  }

  private StateSet search(Model model) {
    StateSpace space = model.space();
    double box = space.packing().boxSize();
    if (model.listedWhole() || (space.isEndless() && !model.isInfinite())) {
      StateSet all = model.states();
      return gather(model, all.size(), all::valuation, tests(all.size()).each().get());
    }
    List<Value> values = candidates;
    if (values != null) {
      return gather(model, values.size(), k -> space.valuation(values.get(k)), model::allows);
    }
    BoundingBox bounds = boundingBox(model);
    if (bounds != null && bounds.size() <= StateSet.MAX_STATES) {
      return gather(model, (int) bounds.size(), bounds::valuation, testIn(model, bounds.size()));
    }
    try {
      return StateSet.where(
          space.packing(), () -> testIn(model, box), false, model.workspace.settings().monitor());
    } catch (Failure failure) {
      throw box <= StateSet.MAX_SEARCHED
          ? failure
          : new Failure(
              "finding the states in `" + text + "` would take " + StateSet.count(box) + " trials",
              "bound each variable by itself too, as in `x <= 100 and ...`, or give a start");
    }
  }

  /** A test that a valuation is a state of a chain and lies in the subset. */
  private Predicate<long[]> testIn(Model model, double rows) {
    Predicate<long[]> isState = model.explorer(rows).successors()::allows;
    return isState.and(tests(rows).each().get());
  }

  private static StateSet gather(
      Model model, int count, IntFunction<long @Nullable []> states, Predicate<long[]> wanted) {
    Monitor monitor = model.workspace.settings().monitor();
    return StateSet.gathered(
        model.space().packing(),
        add -> {
          for (int k = 0; k < count; k++) {
            if (k % 1024 == 0) {
              monitor.progress("listing states", (double) k / count);
            }
            long[] valuation = states.apply(k);
            if (valuation != null && wanted.test(valuation)) {
              add.accept(valuation);
            }
          }
        });
  }
}
