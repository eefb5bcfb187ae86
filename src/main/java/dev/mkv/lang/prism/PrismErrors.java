package dev.mkv.lang.prism;

import dev.mkv.base.Monitor;
import dev.mkv.lang.check.Checker;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Collects the errors in a PRISM file. What needs a part that had one is abandoned in silence. */
final class PrismErrors {
  private final List<ScriptError> found;
  private final Monitor monitor;

  /** The places that have an error, since a renamed module repeats those of its original. */
  private final Set<Span> places = new HashSet<>();

  /** Leaves a construct whose error is already recorded. */
  static final class AlreadyReported extends RuntimeException {
    private static final long serialVersionUID = 1L;

    AlreadyReported() {
      super(null, null, false, false);
    }
  }

  PrismErrors(List<ScriptError> found, Monitor monitor) {
    this.found = found;
    this.monitor = monitor;
  }

  static ScriptError notRead(Span span, String construct) {
    return new ScriptError(
        span, "mkv does not read " + construct, "the manual's page on PRISM lists what it reads");
  }

  boolean any() {
    return !places.isEmpty();
  }

  void add(ScriptError error) {
    if (places.add(error.span())) {
      found.add(error);
    }
  }

  /** Runs a check, records its error if it has one, and says whether it passed. */
  boolean attempt(Runnable check) {
    monitor.progress("checking the model", Double.NaN);
    if (places.size() > Checker.MAX_ERRORS) {
      return false;
    }
    try {
      check.run();
      return true;
    } catch (ScriptError error) {
      add(error);
      return false;
    } catch (AlreadyReported abandoned) {
      return false;
    }
  }
}
