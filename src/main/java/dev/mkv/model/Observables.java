package dev.mkv.model;

import dev.mkv.lang.check.Type;
import dev.mkv.lang.compile.CompiledFunction;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.chain.StateIndex;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.simulation.CachedObservable;
import dev.mkv.numeric.simulation.Observable;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes an {@link Observable} of a {@link StepFunction}, or of a collection of states, for each
 * thread of a simulation.
 */
public final class Observables implements Supplier<Observable> {
  public final Model model;
  public final StepFunction stepFunction;
  private final Optional<Supplier<CompiledFunction>> compiled;
  private final @Nullable Supplier<NamedMoves.Writer> stayWriters;

  public Observables(Model model, StepFunction stepFunction) {
    this.model = model;
    this.stepFunction = stepFunction;
    boolean many = Walkers.isLarge(model) || stepFunction.usesStep() || stepFunction.readsNext();
    compiled = many ? stepFunction.function().compile(Walkers.MAX_INTERPRETED) : Optional.empty();
    stepFunction.expect(Walkers.MAX_INTERPRETED);
    stayWriters =
        model.time() == TimeKind.CONTINUOUS && model.hasLongRows()
            ? NamedMoves.of(model)
                .flatMap(moves -> moves.writers(event -> 0, Walkers.MAX_INTERPRETED))
                .orElse(null)
            : null;
  }

  /** The condition of being in a collection of states. A range may run past the states. */
  public static Supplier<Observable> of(Model model, Value collection) {
    StateSpace space = model.space();
    Observable member;
    if (collection.items() instanceof IntRange range) {
      CellDomain domain = space.axes().get(0).domain();
      boolean meets =
          range.isEmpty()
              || range.positionOf(domain.value(0).asLong()) >= 0
              || range.positionOf(domain.value(domain.size() - 1).asLong()) >= 0
              || domain.ordinal(Value.of(range.last())) >= 0;
      if (!meets) {
        model.valuationOf(Value.of(range.first()));
      }
      member = (state, next, step) -> range.positionOf(space.state(state).asLong()) >= 0 ? 1 : 0;
    } else {
      var members = new StateIndex(space.packing());
      collection
          .items()
          .forEach(state -> members.add(space.packing().pack(model.valuationOf(state)), 0));
      member = (state, next, step) -> members.find(space.packing().pack(state), 0) >= 0 ? 1 : 0;
    }
    return () -> remembered(member, space.packing(), false);
  }

  private static Observable remembered(
      Observable observable, StatePacking packing, boolean readsNext) {
    return Walkers.revisits(packing) && packing.words() == 1
        ? new CachedObservable(observable, packing, readsNext)
        : observable;
  }

  @Override
  public Observable get() {
    StatePacking packing = model.space().packing();
    Observable reward = remembered(new Reading(), packing, stepFunction.readsNext());
    if (model.time() != TimeKind.CONTINUOUS || !SelfLoops.possibleIn(model)) {
      return reward;
    }
    ToDoubleFunction<long[]> rate = selfLoopRates();
    return new WithSelfLoops(
        reward,
        remembered((state, next, step) -> bySelfLoops(reward, rate, state), packing, false));
  }

  /**
   * One thread's way to read the rate of staying. A chain with long rows reads it at every step.
   */
  private ToDoubleFunction<long[]> selfLoopRates() {
    if (stayWriters == null) {
      return this::selfLoopRate;
    }
    NamedMoves.Writer writer = stayWriters.get();
    var row = new LabelledRow(model.space().packing());
    return state -> {
      row.start(state);
      writer.aimAt(state);
      if (!writer.write(state, 0, row)) {
        return selfLoopRate(state);
      }
      double sum = 0;
      for (int move = row.firstTo(state); move >= 0; move = row.after(move)) {
        sum += row.weight(move);
      }
      return sum;
    };
  }

  /** The rate is slow to read, so the reward is tried first, though it need have no value there. */
  private double bySelfLoops(Observable reward, ToDoubleFunction<long[]> rate, long[] state) {
    try {
      double each = reward.at(state, 0);
      return each == 0 ? 0 : each * rate.applyAsDouble(state);
    } catch (ScriptError error) {
      if (selfLoopRate(state) > 0) {
        throw error;
      }
      return 0;
    }
  }

  private double selfLoopRate(long[] state) {
    synchronized (model.workspace) {
      return SelfLoops.rate(model, state).value();
    }
  }

  private record WithSelfLoops(Observable reward, Observable staying) implements Observable {
    @Override
    public double on(long[] from, long[] to, long step) {
      return reward.on(from, to, step);
    }

    @Override
    public double bySelfLoops(long[] state) {
      return staying.at(state, 0);
    }
  }

  private final class Reading implements Observable {
    private final @Nullable CompiledFunction function = compiled.map(Supplier::get).orElse(null);
    private final StateFunction.Reader reader = stepFunction.walkReader(function);
    private final boolean condition = stepFunction.function().term().type() == Type.BOOL;
    private final long[] point = stepFunction.point();
    private final double[] result = new double[1];

    @Override
    public double on(long[] state, long[] next, long step) {
      // A function of the state alone reads only the first cells, and needs no copy of them.
      long[] read =
          stepFunction.readsNext() || stepFunction.usesStep() ? point(state, next, step) : state;
      if (function != null && condition) {
        Value truth = function.value(read);
        if (truth != null) {
          return truth.asBoolean() ? 1 : 0;
        }
      } else if (!Double.isNaN(reader.store(read, result, 0))) {
        return result[0];
      }
      model.workspace.settings().monitor().progress("simulating", Double.NaN);
      synchronized (model.workspace) {
        return stepFunction.exactly(reader, point(state, next, step));
      }
    }

    private long[] point(long[] state, long[] next, long step) {
      System.arraycopy(state, 0, point, 0, state.length);
      System.arraycopy(next, 0, point, state.length, next.length);
      point[2 * state.length] = step;
      return point;
    }

    @Override
    public boolean readsStep() {
      return stepFunction.usesStep();
    }
  }
}
