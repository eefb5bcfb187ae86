package dev.mkv.engine.simulated;

import dev.mkv.eval.StateSpace;
import dev.mkv.model.Model;
import dev.mkv.model.Probes;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.Walkers;
import dev.mkv.model.sampler.LocalCondition;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import dev.mkv.simulation.Job;
import dev.mkv.simulation.Lottery;
import dev.mkv.simulation.Probe;
import dev.mkv.simulation.Seed;
import dev.mkv.simulation.Walker;
import dev.mkv.value.Notation;
import dev.mkv.value.Value;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;

/** Turns a chain, and the parts of a question, into the terms of a walk. */
public final class WalkTerms {
  private WalkTerms() {}

  /** The job of walking a chain from a start. {@code part} picks its stream of random numbers. */
  public static Job job(Model model, SparseDistribution start, Seed seed, long part) {
    StateSpace space = model.space();
    return new Job(
        model.walkers(),
        () -> Walkers.fewRows(model),
        space.packing(),
        model.time(),
        start.states(),
        new Lottery(start.weights()),
        seed,
        part,
        digits -> Notation.of(space.state(digits)),
        model.workspace.effort().monitor(),
        new LongAdder());
  }

  public static Probes probes(Model model, Quantity quantity) {
    return new Probes(model, quantity.stepFunction());
  }

  /** A set that is read now and then. */
  static Supplier<Probe> probes(Model model, StateCondition set) {
    return probes(model, set, test -> probes(model, test));
  }

  /** A set that ends runs, and so is read at every step. */
  public static Supplier<Probe> ending(Model model, StateCondition set) {
    return probes(model, set, test -> LocalCondition.around(probes(model, test), test.span()));
  }

  private static Supplier<Probe> probes(
      Model model, StateCondition set, Function<Quantity, Supplier<Probe>> ofTest) {
    if (set.isAbsent()) {
      return () -> Probe.NEVER;
    }
    Supplier<Probe> own =
        set.test()
            .map(ofTest)
            .orElseGet(() -> set.blaming(() -> Probes.of(model, Value.of(set.members()))));
    return set.isComplemented() ? () -> new Not(own.get()) : own;
  }

  private record Not(Probe condition) implements Probe {
    @Override
    public double on(long[] from, long[] to, long step) {
      return 1 - condition.on(from, to, step);
    }

    @Override
    public boolean readsStep() {
      return condition.readsStep();
    }

    @Override
    public boolean isMetBy(Walker walker, long step) {
      return !condition.isMetBy(walker, step);
    }
  }
}
