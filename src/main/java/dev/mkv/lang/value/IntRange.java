package dev.mkv.lang.value;

import dev.mkv.base.Failure;
import java.util.AbstractList;
import java.util.Objects;

/** The whole numbers {@code first}, {@code first + step}, …, which may be too many to list. */
public final class IntRange extends AbstractList<Value> {
  /** An infinite end is represented by a number about this far from 0, which no value may pass. */
  public static final long FAR = 1L << 60;

  private final long first;
  private final long step;
  private final long count;
  private final boolean lacksFirst;
  private final boolean lacksLast;

  /** From {@code first} as far as {@code last}, by a step that is not 0. */
  public IntRange(long first, long last, long step) {
    this(first, last, step, false, false);
  }

  /** The numbers {@code anchor + k step}, without end backwards, forwards or both ways. */
  public static IntRange endless(long anchor, long step, boolean backwards, boolean forwards) {
    if (Math.absExact(anchor) > FAR / 2 || Math.absExact(step) > FAR / 2) {
      throw new ArithmeticException("too far out");
    }
    long span = FAR / Math.abs(step) * step;
    return new IntRange(
        backwards ? anchor - span : anchor,
        forwards ? anchor + span : anchor,
        step,
        backwards,
        forwards);
  }

  private IntRange(long first, long last, long step, boolean lacksFirst, boolean lacksLast) {
    this.lacksFirst = lacksFirst;
    this.lacksLast = lacksLast;
    this.first = first;
    this.step = step;
    this.count =
        Math.max(0, Math.addExact(Math.floorDiv(Math.subtractExact(last, first), step), 1));
  }

  public long first() {
    return first;
  }

  public long step() {
    return step;
  }

  public long count() {
    return count;
  }

  public long last() {
    return first + (count - 1) * step;
  }

  /** Whether {@link #first} only stands for an infinite end. */
  public boolean lacksFirst() {
    return lacksFirst;
  }

  /** Whether {@link #last} only stands for an infinite end. */
  public boolean lacksLast() {
    return lacksLast;
  }

  public boolean isEndless() {
    return lacksFirst || lacksLast;
  }

  /** Whether a number is a member, even one past what stands for an infinite end. */
  public boolean holds(long number) {
    boolean early = step > 0 ? number < first : number > first;
    boolean late = step > 0 ? number > last() : number < last();
    return count > 0
        && (lacksFirst || !early)
        && (lacksLast || !late)
        && Math.floorMod(number, step) == Math.floorMod(first, step);
  }

  /** As a script writes it, or by its members near 0 if it has gaps and no end to count from. */
  String notation() {
    if (lacksFirst && lacksLast && Math.abs(step) > 1) {
      long near = Math.floorMod(first, Math.abs(step));
      return "[..., " + (near - step) + ", " + near + ", " + (near + step) + ", ...]";
    }
    String from = !lacksFirst ? Long.toString(first) : step > 0 ? "-inf" : "inf";
    String to = !lacksLast ? Long.toString(last()) : step > 0 ? "inf" : "-inf";
    return from + ".." + to + (step == 1 ? "" : " by " + step);
  }

  /** The position of a number, or -1. */
  public long positionOf(long number) {
    if (count == 0 || number < Math.min(first, last()) || number > Math.max(first, last())) {
      return -1;
    }
    long offset = number - first;
    return offset % step == 0 ? offset / step : -1;
  }

  @Override
  public Value get(int index) {
    if (lacksFirst) {
      throw endlessness();
    }
    return Value.of(first + Objects.checkIndex(index, count) * step);
  }

  @Override
  public int size() {
    if (isEndless()) {
      throw endlessness();
    }
    return Lists.length((double) count);
  }

  private Failure endlessness() {
    return new Failure(
        "the range " + notation() + " has no end, so it cannot be gone through",
        "end it at a number; an infinite end is for `states`, for `in` and for a set of states");
  }

  @Override
  public boolean isEmpty() {
    return count == 0;
  }
}
