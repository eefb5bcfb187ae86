package dev.mkv.numeric.infinite;

import dev.mkv.base.Lazy;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The values of a sequence that has an expansion far out, and in which each value follows from the
 * next. The expansion is used from where it is accurate, and the recurrence before that.
 */
final class BackwardRecurrence {
  /** The relative error at which the expansion is used in place of the recurrence. */
  private static final double AIM = 1e-17;

  private static final long MAX_STEPS = 1 << 18;

  /** The value at t, from that at t + 1. */
  interface Step {
    Real from(long t, Real next);
  }

  private final PowerExpansion expansion;
  private final Step step;
  private final Monitor monitor;

  /** The t from which the expansion gives the values. */
  private final long edge;

  /** The values at {@code edge}, {@code edge - 1} and so on. */
  private final List<Real> nearer = new ArrayList<>();

  private BackwardRecurrence(PowerExpansion expansion, Step step, Monitor monitor) {
    this.expansion = expansion;
    this.step = step;
    this.monitor = monitor;
    long start = expansion.from;
    while (start < MAX_STEPS && !isAccurate(expansion.at(start).plain())) {
      start *= 2;
    }
    edge = start;
    nearer.add(expansion.at(edge));
  }

  /** The sequence, of which nothing is worked out until it is read. */
  static TailSequence of(Supplier<PowerExpansion> source, Step step, Monitor monitor) {
    Supplier<PowerExpansion> expansion = Lazy.of(source);
    Supplier<BackwardRecurrence> values =
        Lazy.of(() -> new BackwardRecurrence(expansion.get(), step, monitor));
    return TailSequence.of(t -> values.get().at(t), expansion);
  }

  private static boolean isAccurate(Real x) {
    return x.ball().radius() <= AIM * Math.abs(x.value());
  }

  private Real at(long t) {
    if (t >= edge) {
      return expansion.at(t);
    }
    if (edge - t > 4 * MAX_STEPS) {
      throw new Undecided("a series would need more than a million terms before they settle down");
    }
    for (long s = edge - nearer.size(); s >= t; s--) {
      monitor.progress("summing a series", (double) (edge - s) / (double) (edge - t));
      nearer.add(PowerExpansion.rounded(step.from(s, nearer.get(nearer.size() - 1))));
    }
    return nearer.get((int) (edge - t));
  }
}
