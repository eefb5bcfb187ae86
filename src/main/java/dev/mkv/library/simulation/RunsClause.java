package dev.mkv.library.simulation;

import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.simulation.RunRange;

/** The clause {@code runs}, which gives a count of runs or a range of their numbers. */
final class RunsClause {
  static final Signature.Parameter RUNS = Signature.Parameter.any("runs").optional();

  private RunsClause() {}

  static void checkRuns(CallSite site) {
    if (site.has("runs")) {
      site.require(
          "runs", site.type("runs") instanceof Type.ListOf ? new Type.ListOf(Type.INT) : Type.INT);
    }
  }

  static RunRange runs(Invocation call, long byDefault) {
    Value given = call.has("runs") ? call.value("runs") : Value.of(byDefault);
    if (given instanceof Int count && count.value() > 0 && count.value() < IntRange.FAR) {
      return new RunRange(1, count.value());
    }
    if (given instanceof Sequence
        && given.items() instanceof IntRange range
        && range.count() > 0
        && range.step() == 1
        && range.first() > 0
        && range.last() < IntRange.FAR) {
      return new RunRange(range.first(), range.count());
    }
    throw call.error(
        "runs",
        "`runs` cannot be " + Notation.of(given),
        "give a count of at least 1, or a range of the runs' numbers, such as 101..200");
  }
}
