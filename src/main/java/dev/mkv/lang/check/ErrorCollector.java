package dev.mkv.lang.check;

import dev.mkv.base.Monitor;
import dev.mkv.lang.syntax.ScriptError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Collects the errors of a check. A part with an error yields no term, and whatever needs that part
 * is abandoned in silence, so one mistake gives one message.
 */
final class ErrorCollector {
  /** Leaves a construct whose error is already recorded. */
  static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Abandoned() {
      super(null, null, false, false);
    }
  }

  /** The outcome of a check whose errors are held back. */
  record Attempt(@Nullable Term term, List<ScriptError> errors) {}

  private final List<ScriptError> found;
  private final Monitor monitor;
  private int ticks;

  ErrorCollector(List<ScriptError> found, Monitor monitor) {
    this.monitor = monitor;
    this.found = found;
  }

  static <T> T need(@Nullable T part) {
    if (part == null) {
      throw new Abandoned();
    }
    return part;
  }

  /** Notes a little work, so that a long check can be stopped. */
  void tick() {
    if (++ticks % 1024 == 0) {
      monitor.progress("checking the script", Double.NaN);
    }
  }

  /** The result of a check, or null if it failed, or if there are errors enough already. */
  <T> @Nullable T attempt(Supplier<T> check) {
    tick();
    if (found.size() > Checker.MAX_ERRORS) {
      return null;
    }
    try {
      return check.get();
    } catch (ScriptError error) {
      found.add(error);
      return null;
    } catch (Abandoned abandoned) {
      return null;
    }
  }

  /** Whether a check passed. */
  boolean passes(Runnable check) {
    return attempt(
            () -> {
              check.run();
              return this;
            })
        != null;
  }

  /** Checks every item, and then abandons if any failed. */
  <T, R> List<R> all(List<T> items, Function<T, R> check) {
    List<R> results = new ArrayList<>(items.size());
    for (T item : items) {
      R result = attempt(() -> check.apply(item));
      if (result != null) {
        results.add(result);
      }
    }
    return need(results.size() == items.size() ? results : null);
  }

  Attempt trial(Supplier<Term> check) {
    int before = found.size();
    Term term = attempt(check);
    List<ScriptError> fresh = found.subList(before, found.size());
    var trial = new Attempt(term, List.copyOf(fresh));
    fresh.clear();
    return trial;
  }

  /** Records the errors that a trial held back, and gives its term. */
  Term accept(Attempt trial) {
    found.addAll(trial.errors());
    return need(trial.term());
  }

  void add(ScriptError error) {
    found.add(error);
  }
}
