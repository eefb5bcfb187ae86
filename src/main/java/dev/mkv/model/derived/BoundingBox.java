package dev.mkv.model.derived;

import dev.mkv.lang.eval.Interval;
import dev.mkv.lang.eval.IntervalInterpreter;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.model.Model;
import dev.mkv.model.StateFunction;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;

/**
 * A box of states outside which a condition is proved to fail, such as {@code x + y <= 100}. It
 * spares a search of a state space that is vast or infinite.
 *
 * <p>Each variable's range is cut from both ends, by bisection, as far as interval arithmetic shows
 * the condition to be false.
 */
public final class BoundingBox {
  private final StateSpace space;
  private final StateFunction condition;
  private final IntervalInterpreter intervals;

  /** The least and the greatest ordinal of each cell. */
  private final long[] first;

  private final long[] last;

  public BoundingBox(Model model, StateFunction condition) {
    this.condition = condition;
    space = model.space();
    intervals = new IntervalInterpreter(model.workspace.evaluator());
    first = new long[space.packing().cells()];
    last = new long[first.length];
    for (StateSpace.Axis axis : space.axes()) {
      Arrays.fill(
          last, axis.firstCell(), axis.firstCell() + axis.cells(), axis.domain().size() - 1);
      bind(axis, 0, axis.domain().size() - 1);
    }
    for (StateSpace.Axis axis : space.axes()) {
      if (!axis.list() && axis.domain().range() != null) {
        narrow(axis);
      }
    }
  }

  private void narrow(StateSpace.Axis axis) {
    int cell = axis.firstCell();
    long end = last[cell];
    long low = longestRun(end + 1, count -> failsBetween(axis, 0, count - 1));
    long high = end - longestRun(end + 1 - low, count -> failsBetween(axis, end - count + 1, end));
    first[cell] = low;
    last[cell] = high;
    bind(axis, Math.min(low, high), high);
  }

  /**
   * A count from 0 to {@code most} that is 0 or passes a test. It is the greatest that bisection
   * finds.
   */
  private static long longestRun(long most, LongPredicate test) {
    long passes = 0;
    for (long limit = most; passes < limit; ) {
      long middle = limit - (limit - passes) / 2;
      if (test.test(middle)) {
        passes = middle;
      } else {
        limit = middle - 1;
      }
    }
    return passes;
  }

  private boolean failsBetween(StateSpace.Axis axis, long low, long high) {
    bind(axis, low, high);
    return intervals.interpret(condition.term(), condition.env()).high() == 0;
  }

  /** Lets a variable range between two ordinals. An infinite end of its range stays infinite. */
  private void bind(StateSpace.Axis axis, long low, long high) {
    IntRange range = axis.domain().range();
    Interval values = Interval.ANY;
    if (range != null && !axis.list()) {
      double far = range.step() * Double.POSITIVE_INFINITY;
      values =
          Interval.around(
              true,
              axis.domain().isTooFar(low - 1)
                  ? -far
                  : (double) (range.first() + low * range.step()),
              axis.domain().isTooFar(high + 1)
                  ? far
                  : (double) (range.first() + high * range.step()));
    }
    intervals.bind(axis.variable(), values, condition.env());
  }

  private long width(int cell) {
    return Math.max(0, last[cell] - first[cell] + 1);
  }

  /** The number of valuations in the box. */
  public double size() {
    double size = 1;
    for (int cell = 0; cell < first.length; cell++) {
      size *= width(cell);
    }
    return size;
  }

  /** The valuation at a position, where the last cell varies fastest. */
  long[] valuation(int position) {
    long[] valuation = new long[first.length];
    long left = position;
    for (int cell = valuation.length - 1; cell >= 0; cell--) {
      valuation[cell] = first[cell] + left % width(cell);
      left /= width(cell);
    }
    return valuation;
  }

  /** Whether the condition is proved to fail beyond some point of every infinite range. */
  public boolean isBounded() {
    for (StateSpace.Axis axis : space.axes()) {
      int cell = axis.firstCell();
      if (axis.cells() > 0 && axis.domain().isEndless() && width(cell) > IntRange.FAR / 1024) {
        return false;
      }
    }
    return true;
  }

  /** One of its valuations, each as likely as any other. It must have some. */
  public long[] random(SplittableRandom random) {
    long[] valuation = new long[first.length];
    Arrays.setAll(valuation, cell -> first[cell] + random.nextLong(width(cell)));
    return valuation;
  }
}
