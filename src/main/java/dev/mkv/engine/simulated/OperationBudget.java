package dev.mkv.engine.simulated;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Stopped;
import dev.mkv.lang.syntax.ScriptError;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A monitor under which some work can be tried for a limited number of operations. It counts work
 * and not time, so whether the work is finished depends on neither the clock nor the cores.
 */
public final class OperationBudget implements Monitor {
  private final Monitor outer;
  private volatile long mostStates = Long.MAX_VALUE;

  private double left = Double.POSITIVE_INFINITY;

  public OperationBudget(Monitor outer) {
    this.outer = outer;
  }

  /** The result of some work, or nothing if it fails, or needs more operations or states. */
  <T> Optional<T> attempt(double operations, long states, Supplier<T> work) {
    allow(operations, states);
    try {
      return Optional.of(work.get());
    } catch (Failure | ScriptError | Spent unfinished) {
      return Optional.empty();
    } finally {
      allow(Double.POSITIVE_INFINITY, Long.MAX_VALUE);
    }
  }

  private synchronized void allow(double operations, long states) {
    left = operations;
    mostStates = states;
  }

  private static void stopIf(boolean spent) {
    if (spent) {
      throw new Spent();
    }
  }

  private static final class Spent extends Stopped {
    private static final long serialVersionUID = 1L;

    Spent() {
      super("solving this costs more than simulating it", "ask without `estimate`");
    }
  }

  @Override
  public synchronized void spending(double operations) {
    left -= operations;
    stopIf(left < 0);
  }

  @Override
  public void progress(String stage, double fraction) {
    outer.progress(stage, fraction);
  }

  @Override
  public void listing(long states) {
    outer.listing(states);
    stopIf(states > mostStates);
  }

  @Override
  public void used(String method, long states) {
    outer.used(method, states);
  }
}
