package dev.mkv.fit.likelihood;

import dev.mkv.numeric.optimise.Constraints;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The rows of a {@link RowFamily} at one point, as numbered entries. A discrete row has an entry
 * for its stay, if it can stay, and a continuous one has none.
 */
public interface FamilyRows {
  /** The number of rows. */
  int size();

  /** The entries of a row run from this up to that of the next, with their targets rising. */
  int start(int row);

  int target(int entry);

  /** The row of each entry. */
  default int[] sources() {
    int[] sources = new int[start(size())];
    for (int row = 0; row < size(); row++) {
      Arrays.fill(sources, start(row), start(row + 1), row);
    }
    return sources;
  }

  /** The target of each entry. */
  default int[] targets() {
    int[] targets = new int[start(size())];
    for (int entry = 0; entry < targets.length; entry++) {
      targets[entry] = target(entry);
    }
    return targets;
  }

  /**
   * The entries' weights. After them, from {@code start(size())} on, come any further numbers that
   * the family was asked to follow, such as those of a start or an emission. Not to be changed.
   */
  double[] weights();

  /** The chain rule: adds to {@code gradient}, given the derivative by each of {@link #weights}. */
  void pull(double[] byWeight, double[] gradient);

  Constraints constraints();

  /**
   * The states that {@code state} can reach, itself included, without entering a {@code barred}
   * one.
   */
  default BitSet reach(int state, BitSet barred) {
    var reached = new BitSet();
    reached.set(state);
    int[] open = new int[size()];
    open[0] = state;
    for (int next = 0, found = 1; next < found; next++) {
      for (int entry = start(open[next]); entry < start(open[next] + 1); entry++) {
        if (!reached.get(target(entry)) && !barred.get(target(entry))) {
          reached.set(target(entry));
          open[found++] = target(entry);
        }
      }
    }
    return reached;
  }

  /**
   * False if there is surely no cycle through three or more states that avoids the {@code barred}
   * ones. A state on such a cycle has a way in and a way out that join it to different states, so
   * those that have none are taken away until nothing changes.
   */
  default boolean mayCirculate(BitSet barred) {
    var left = new BitSet();
    left.set(0, size());
    left.andNot(barred);
    for (int before = -1; before != left.cardinality(); ) {
      before = left.cardinality();
      var passable = new BitSet();
      for (int from = left.nextSetBit(0); from >= 0; from = left.nextSetBit(from + 1)) {
        for (int in = start(from); in < start(from + 1); in++) {
          int via = target(in);
          for (int out = start(via); out < start(via + 1) && !passable.get(via); out++) {
            int to = target(out);
            passable.set(via, via != from && to != from && to != via && left.get(to));
          }
        }
      }
      left.and(passable);
    }
    return !left.isEmpty();
  }

  /** The entry of a move, or -1 if there is no such move. */
  default int entry(int from, int to) {
    int low = start(from);
    int high = start(from + 1) - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      if (target(middle) == to) {
        return middle;
      }
      if (target(middle) < to) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return -1;
  }
}
