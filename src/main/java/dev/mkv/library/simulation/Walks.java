package dev.mkv.library.simulation;

import dev.mkv.check.Signature;
import dev.mkv.check.Site;
import dev.mkv.check.Type;
import dev.mkv.check.Types;
import dev.mkv.eval.StateSpace;
import dev.mkv.library.call.Invocation;
import dev.mkv.library.call.ReachablePart;
import dev.mkv.model.Model;
import dev.mkv.model.Probes;
import dev.mkv.model.Spread;
import dev.mkv.model.StateFunction;
import dev.mkv.simulation.Job;
import dev.mkv.simulation.Lottery;
import dev.mkv.simulation.Probe;
import dev.mkv.simulation.Runs;
import dev.mkv.simulation.Seed;
import dev.mkv.syntax.ScriptError;
import dev.mkv.value.Int;
import dev.mkv.value.IntRange;
import dev.mkv.value.Notation;
import dev.mkv.value.Sequence;
import dev.mkv.value.Value;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Turns the clauses of a call into the terms of a simulation. */
final class Walks {
  static final Signature.Parameter RUNS = Signature.Parameter.any("runs").optional();

  private static final List<String> ENDINGS = List.of("to", "avoiding", "until");

  private Walks() {}

  /** The job of walking a query's chain from its start. */
  static Job job(Invocation query, Seed seed, long part) {
    Model model = query.model();
    Spread start = ReachablePart.startOf(query);
    StateSpace space = model.space();
    return new Job(
        model.walkers(),
        model::fewRows,
        space.packing(),
        model.time(),
        start.states(),
        new Lottery(start.weights()),
        seed,
        part,
        digits -> Notation.of(space.state(digits)),
        query.monitor(),
        new LongAdder());
  }

  /** An argument that is a quantity, a condition or some states. */
  static Supplier<Probe> probes(Invocation query, String name) {
    if (Types.element(query.type(name)) != null) {
      return query.blaming(name, () -> Probes.of(query.model(), query.value(name)));
    }
    var probes = new Probes(query.model(), query.stepFunction(name));
    return ENDINGS.contains(name) ? probes.asEnding(query.argument(name).span()) : probes;
  }

  static Supplier<Probe> probes(Invocation query, String name, Probe ifAbsent) {
    return query.has(name) ? probes(query, name) : () -> ifAbsent;
  }

  /** A time, which is infinite if its clause is absent. */
  static double horizon(Invocation query, String name) {
    return query.has(name) ? query.time(name, query.value(name)).value() : Double.POSITIVE_INFINITY;
  }

  /** Refuses arguments that read the step. */
  static void requireSteady(Invocation query, String... names) {
    for (String name : names) {
      if (query.usesStep(name)) {
        throw new ScriptError(query.argument(name).span(), StateFunction.needsHorizon());
      }
    }
  }

  /** Types {@link #RUNS}, which is a count or a range of run numbers. */
  static void checkRuns(Site site) {
    if (site.has("runs")) {
      site.require(
          "runs", site.type("runs") instanceof Type.ListOf ? new Type.ListOf(Type.INT) : Type.INT);
    }
  }

  static Runs runs(Invocation call, long byDefault) {
    Value given = call.has("runs") ? call.value("runs") : Value.of(byDefault);
    if (given instanceof Int count && count.value() > 0 && count.value() < IntRange.FAR) {
      return new Runs(1, count.value());
    }
    if (given instanceof Sequence
        && given.items() instanceof IntRange range
        && range.count() > 0
        && range.step() == 1
        && range.first() > 0
        && range.last() < IntRange.FAR) {
      return new Runs(range.first(), range.count());
    }
    throw call.error(
        "runs",
        "`runs` cannot be " + Notation.of(given),
        "give a count of at least 1, or a range of the runs' numbers, such as 101..200");
  }
}
