package dev.mkv.library.simulation;

import dev.mkv.check.Signature;
import dev.mkv.check.Site;
import dev.mkv.check.Type;
import dev.mkv.library.call.Invocation;
import dev.mkv.simulation.Runs;
import dev.mkv.value.Int;
import dev.mkv.value.IntRange;
import dev.mkv.value.Notation;
import dev.mkv.value.Sequence;
import dev.mkv.value.Value;

/** The clause {@code runs}, which gives a count of runs or a range of their numbers. */
final class RunsClause {
  static final Signature.Parameter RUNS = Signature.Parameter.any("runs").optional();

  private RunsClause() {}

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
