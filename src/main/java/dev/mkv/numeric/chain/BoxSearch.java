package dev.mkv.numeric.chain;

import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Lists the states of a box that meet a condition, by branch and bound. It halves the range of the
 * first cell that has several values, and drops a part in which the condition holds nowhere. Every
 * state that is kept is put to the exact test.
 */
public final class BoxSearch {
  /** A box of at most this many valuations is simply gone through. */
  public static final double MAX_PLAIN = 1e5;

  /** A part of at most this many valuations is not halved. */
  private static final int MAX_LEAF = 16;

  /** About how many exact tests cost as much as bounding the condition once. */
  private static final int BOUNDING_COST = 20;

  private static final int PROBES = 100;

  /** An estimate must be this many times a limit before it is believed to pass it. */
  private static final int MARGIN = 10;

  /** Where in a part of the box a condition is known to hold. */
  public enum Verdict {
    NOWHERE,
    EVERYWHERE,
    OPEN
  }

  /** A condition that can be bounded over a part of the box. */
  public interface Condition {
    /**
     * The verdict on the valuations whose ordinals all lie between {@code low} and {@code high},
     * inclusive.
     */
    Verdict over(long[] low, long[] high);
  }

  /**
   * The range that is still to be searched for a cell, when those before it keep their values and
   * those after it are free.
   */
  private record Part(int cell, long low, long high) {}

  private final StatePacking packing;
  private final Condition condition;
  private final Monitor monitor;
  private final long[] low;
  private final long[] high;

  /** For each cell, the number of valuations of the cells after it. */
  private final double[] below;

  private double expectedTests;
  private double expectedStates;
  private long tests;

  public BoxSearch(StatePacking packing, Condition condition, Monitor monitor) {
    this.packing = packing;
    this.condition = condition;
    this.monitor = monitor;
    low = new long[packing.cells()];
    high = new long[packing.cells()];
    below = new double[packing.cells()];
    double size = 1;
    for (int cell = below.length - 1; cell >= 0; cell--) {
      below[cell] = size;
      size *= packing.radix(cell);
    }
  }

  /**
   * The states that pass a test, or nothing if the bounds rule out too little for this search to be
   * of use.
   */
  public Optional<StateSet> list(Predicate<long[]> test) {
    var random = new SplittableRandom(0);
    for (int k = 0; k < PROBES; k++) {
      probe(random, test);
    }
    if (packing.boxSize() > StateSet.MAX_SEARCHED
        && expectedStates > (double) MARGIN * StateSet.MAX_STATES) {
      StateSet.checkSize(
          expectedStates,
          1,
          "an estimated " + StateSet.count(Math.pow(10, Math.rint(Math.log10(expectedStates)))));
    }
    if (expectedTests > Math.min(packing.boxSize() / 2, StateSet.MAX_SEARCHED)) {
      return Optional.empty();
    }
    var found = new StateIndex(packing);
    Deque<Part> waiting = new ArrayDeque<>(List.of(whole(0)));
    while (!waiting.isEmpty()) {
      Part part = waiting.pop();
      Verdict verdict = verdict(part);
      if (verdict == Verdict.OPEN && size(part) > MAX_LEAF) {
        List<Part> halves = halves(part);
        waiting.push(halves.get(1));
        waiting.push(halves.get(0));
      } else if (verdict != Verdict.NOWHERE) {
        if (size(part) > MAX_PLAIN) {
          StateSet.checkSize(size(part), packing.words(), "at least " + StateSet.count(size(part)));
        }
        visit(
            valuation -> {
              if (test.test(valuation)) {
                keep(found, valuation);
              }
            });
      }
    }
    return Optional.of(StateSet.of(packing, found));
  }

  private void keep(StateIndex found, long[] valuation) {
    found.add(packing.pack(valuation), 0);
    if (found.size() % 4096 == 0) {
      monitor.listing(found.size());
      StateSet.checkSize(found.size(), packing.words(), "more than " + Words.grouped(found.size()));
    }
  }

  /**
   * Follows one random path down the tree of the search, and adds its share to the estimates of the
   * work and of the states (Knuth 1975, "Estimating the efficiency of backtrack programs").
   */
  private void probe(SplittableRandom random, Predicate<long[]> test) {
    double weight = 1.0 / PROBES;
    Part part = whole(0);
    Verdict verdict = verdict(part);
    while (verdict == Verdict.OPEN && size(part) > MAX_LEAF) {
      List<Part> alive = new ArrayList<>(halves(part));
      alive.removeIf(half -> verdict(half) == Verdict.NOWHERE);
      expectedTests += 2 * BOUNDING_COST * weight;
      if (alive.isEmpty()) {
        return;
      }
      weight *= alive.size();
      part = alive.get(random.nextInt(alive.size()));
      verdict = verdict(part);
    }
    if (verdict == Verdict.EVERYWHERE) {
      expectedTests += weight * size(part);
      expectedStates += weight * size(part);
    } else if (verdict == Verdict.OPEN) {
      double each = weight;
      expectedTests += weight * size(part);
      visit(valuation -> expectedStates += test.test(valuation) ? each : 0);
    }
  }

  private Part whole(int cell) {
    return new Part(cell, 0, packing.radix(cell) - 1);
  }

  private double size(Part part) {
    return (part.high - part.low + 1.0) * below[part.cell];
  }

  /** The halves of the present part, which has several valuations. */
  private List<Part> halves(Part part) {
    Part wide = part;
    while (wide.low == wide.high) {
      wide = whole(wide.cell + 1);
    }
    long middle = (wide.low + wide.high) >>> 1;
    return List.of(
        new Part(wide.cell, wide.low, middle), new Part(wide.cell, middle + 1, wide.high));
  }

  /** Makes a part the present one, and bounds the condition over it. */
  private Verdict verdict(Part part) {
    tick();
    low[part.cell] = part.low;
    high[part.cell] = part.high;
    for (int cell = part.cell + 1; cell < low.length; cell++) {
      low[cell] = 0;
      high[cell] = packing.radix(cell) - 1;
    }
    return condition.over(low, high);
  }

  /** Visits the valuations of the present part, in an array that is reused. */
  private void visit(Consumer<long[]> visitor) {
    long[] valuation = low.clone();
    for (int cell = 0; cell >= 0; ) {
      tick();
      visitor.accept(valuation);
      for (cell = low.length - 1; cell >= 0 && valuation[cell]++ == high[cell]; cell--) {
        valuation[cell] = low[cell];
      }
    }
  }

  private void tick() {
    if (++tests % 1024 == 0) {
      monitor.progress("listing states", Double.NaN);
    }
  }
}
