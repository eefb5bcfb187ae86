package dev.mkv.numeric.solve;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BoundedSum;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some states of a chain, numbered from 0, with the moves among them and their rates of exit.
 *
 * @param exit the rate of being killed or moving to another state, within {@code moves.error()}
 * @param faintExit if some exits are too faint to count, the most that they can add to each rate
 */
record Subchain(Moves moves, double[] exit, double @Nullable [] faintExit) {
  static Subchain of(Moves all, int[] states, Real killing) {
    double rate = killing.value();
    double killingError = killing.bound() == 0 ? 0 : killing.bound() / rate;
    double[] exit = new double[states.length];
    if (states.length == all.size()) {
      Arrays.fill(exit, rate);
      double error = Math.max(all.error(), killingError);
      return new Subchain(new Moves(all.start(), all.target(), all.weight(), error), exit, null);
    }
    var places = new Places(states, all.size());
    int[] rows = all.start();
    int[] targets = all.target();
    double[] weights = all.weight();
    int most = 0;
    for (int state : states) {
      most += rows[state + 1] - rows[state];
    }
    int[] start = new int[states.length + 1];
    int[] target = new int[most];
    double[] weight = new double[most];
    double[] faint = null;
    double rounding = 0;
    var leaving = new BoundedSum();
    for (int k = 0, count = 0; k < states.length; start[++k] = count) {
      leaving.clear();
      int first = count;
      for (int move = rows[states[k]]; move < rows[states[k] + 1]; move++) {
        int place = places.of(targets[move]);
        if (place >= 0) {
          target[count] = place;
          weight[count++] = weights[move];
        } else if (weights[move] != Moves.FAINT) {
          leaving.add(weights[move], 0);
        } else {
          faint = faint == null ? new double[states.length] : faint;
          faint[k] += Moves.FAINT;
        }
      }
      exit[k] = rate;
      if (count - first < rows[states[k] + 1] - rows[states[k]]) {
        leaving.add(rate, 0);
        exit[k] = leaving.value();
        rounding = exit[k] == 0 ? rounding : Math.max(rounding, leaving.bound() / exit[k]);
      }
    }
    double error = (Math.max(all.error(), killingError) * (1 + rounding) + rounding);
    return new Subchain(new Moves(start, target, weight, error * (1 + 8 * ROUNDOFF)), exit, faint);
  }

  boolean hasExit() {
    for (double rate : exit) {
      if (rate > 0) {
        return true;
      }
    }
    return false;
  }

  /** Finds a state's place in a rising list, by a table unless the list is a small part of it. */
  private static final class Places {
    private static final int SPARSEST_TABLE = 16;

    private final int[] states;
    private final int @Nullable [] table;

    Places(int[] states, int all) {
      this.states = states;
      if (all / SPARSEST_TABLE > states.length) {
        table = null;
        return;
      }
      table = new int[all];
      for (int k = 0; k < states.length; k++) {
        table[states[k]] = k + 1;
      }
    }

    /** Negative if the state is not listed. */
    int of(int state) {
      return table == null ? Arrays.binarySearch(states, state) : table[state] - 1;
    }
  }
}
