package dev.mkv.model;

import dev.mkv.chain.CodeTable;
import dev.mkv.chain.Packing;
import dev.mkv.chain.Time;
import dev.mkv.check.Type;
import dev.mkv.compile.CompiledFunction;
import dev.mkv.eval.Domain;
import dev.mkv.eval.StateSpace;
import dev.mkv.simulation.Probe;
import dev.mkv.simulation.RememberedProbe;
import dev.mkv.syntax.ScriptError;
import dev.mkv.value.IntRange;
import dev.mkv.value.Value;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link StepFunction}, or a collection of states, as each thread of a simulation reads it. */
public final class Probes implements Supplier<Probe> {
  public final Model model;
  public final StepFunction stepFunction;
  private final Optional<Supplier<CompiledFunction>> compiled;

  public Probes(Model model, StepFunction stepFunction) {
    this.model = model;
    this.stepFunction = stepFunction;
    boolean many = Walkers.isLarge(model) || stepFunction.usesStep() || stepFunction.readsNext();
    compiled = many ? stepFunction.function().compile(Walkers.MAX_INTERPRETED) : Optional.empty();
  }

  /** The condition of being in a collection of states. A range may run past the states. */
  public static Supplier<Probe> of(Model model, Value collection) {
    StateSpace space = model.space();
    Probe member;
    if (collection.items() instanceof IntRange range) {
      Domain domain = space.axes().get(0).domain();
      boolean meets =
          range.isEmpty()
              || range.positionOf(domain.value(0).asLong()) >= 0
              || range.positionOf(domain.value(domain.size() - 1).asLong()) >= 0
              || domain.digit(Value.of(range.last())) >= 0;
      if (!meets) {
        model.digitsOf(Value.of(range.first()));
      }
      member = (state, next, step) -> range.positionOf(space.state(state).asLong()) >= 0 ? 1 : 0;
    } else {
      var members = new CodeTable(space.packing());
      collection
          .items()
          .forEach(state -> members.add(space.packing().pack(model.digitsOf(state)), 0));
      member = (state, next, step) -> members.find(space.packing().pack(state), 0) >= 0 ? 1 : 0;
    }
    return () -> remembered(member, space.packing(), false);
  }

  private static Probe remembered(Probe probe, Packing packing, boolean readsNext) {
    return Walkers.revisits(packing) && packing.words() == 1
        ? new RememberedProbe(probe, packing, readsNext)
        : probe;
  }

  @Override
  public Probe get() {
    Packing packing = model.space().packing();
    Probe reward = remembered(new Reading(), packing, stepFunction.readsNext());
    return model.time() == Time.CONTINUOUS && SelfLoops.possibleIn(model)
        ? new WithSelfLoops(
            reward, remembered((state, next, step) -> bySelfLoops(reward, state), packing, false))
        : reward;
  }

  /** The rate is slow to read, so the reward is tried first, though it need have no value there. */
  private double bySelfLoops(Probe reward, long[] state) {
    try {
      double each = reward.at(state, 0);
      return each == 0 ? 0 : each * selfLoopRate(state);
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

  private record WithSelfLoops(Probe reward, Probe staying) implements Probe {
    @Override
    public double on(long[] from, long[] to, long step) {
      return reward.on(from, to, step);
    }

    @Override
    public double bySelfLoops(long[] state) {
      return staying.at(state, 0);
    }
  }

  private final class Reading implements Probe {
    private final @Nullable CompiledFunction function = compiled.map(Supplier::get).orElse(null);
    private final boolean condition = stepFunction.function().term().type() == Type.BOOL;
    private final long[] point = stepFunction.point();
    private final double[] result = new double[1];

    @Override
    public double on(long[] state, long[] next, long step) {
      // A function of the state alone reads only the first digits, and needs no copy of them.
      long[] read =
          stepFunction.readsNext() || stepFunction.usesStep() ? point(state, next, step) : state;
      if (function != null && condition) {
        Value truth = function.value(read);
        if (truth != null) {
          return truth.asBoolean() ? 1 : 0;
        }
      } else if (function != null && !Double.isNaN(function.store(read, result, 0))) {
        return result[0];
      }
      model.workspace.effort().monitor().progress("simulating", Double.NaN);
      synchronized (model.workspace) {
        return stepFunction.exactly(point(state, next, step));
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
