package dev.mkv.model;

import dev.mkv.base.Memory;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.chain.StateSet;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.sparse.Moves;
import dev.mkv.sparse.Vectors;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a chain's weights balance. Doubles can only refute that, so what they pass is
 * checked again in the rules' own fractions, by their {@link Fingerprint}s, in linear time.
 */
public final class BalanceCheck {
  private static final String STAGE = "checking the balance of the exact weights";

  /** Rules tend to give the same few weights again and again. */
  private static final int MAX_SHARED = 4096;

  private final Explored chain;
  private final Moves moves;
  private final Monitor monitor;

  /** Each move's weight, or null if that is no exact fraction. */
  private @Nullable Fingerprint @Nullable [] weights;

  public BalanceCheck(Explored chain) {
    this.chain = chain;
    moves = chain.chain().moves();
    monitor = chain.effort().monitor();
  }

  /** Whether some law that is positive everywhere is in detailed balance. */
  public boolean reversible() {
    if (moves.isExact()) {
      return balancesExactly();
    }
    if (!chain.analysis().balancedInDetail()) {
      return false;
    }
    // Moves that go both ways and form no cycle balance whatever their weights.
    if (moves.count() == 2 * (chain.size() - chain.analysis().structure().classCount())) {
      return true;
    }
    var masses = new Fingerprint[chain.size()];
    int[] queue = new int[masses.length];
    for (int root = 0; root < masses.length; root++) {
      if (masses[root] == null && !balancesFrom(root, masses, queue)) {
        return false;
      }
    }
    return true;
  }

  /** Inside {@code exact} the weights may be formulas, and the masses are spread as they are. */
  private boolean balancesExactly() {
    Real[] masses = Vectors.zeros(moves.size());
    Deque<Integer> waiting = new ArrayDeque<>();
    for (int root = 0; root < masses.length; root++) {
      if (masses[root].isZero()) {
        masses[root] = Rational.ONE;
        waiting.add(root);
      }
      while (!waiting.isEmpty()) {
        monitor.progress(STAGE, Double.NaN);
        if (!spreads(waiting.remove(), masses, waiting)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean spreads(int state, Real[] masses, Deque<Integer> waiting) {
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      int next = moves.target()[move];
      int back = moves.find(next, state);
      if (back < 0) {
        return false;
      }
      Real due = masses[state].times(moves.at(move)).dividedBy(moves.at(back));
      if (masses[next].isZero()) {
        masses[next] = due;
        waiting.add(next);
      } else if (!masses[next].minus(due).isZero()) {
        return false;
      }
    }
    return true;
  }

  /** Spreads masses from a state along the moves whose weights are exact both ways. */
  private boolean balancesFrom(int root, Fingerprint[] masses, int[] queue) {
    @Nullable Fingerprint[] exact = weights();
    masses[root] = Fingerprint.ONE;
    queue[0] = root;
    for (int head = 0, tail = 1; head < tail; head++) {
      int state = queue[head];
      monitor.progress(STAGE, Double.NaN);
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int next = moves.target()[move];
        Fingerprint there = exact[move];
        Fingerprint back = exact[moves.find(next, state)];
        if (there == null || back == null) {
          continue;
        }
        Fingerprint due = masses[state].times(there).times(back.reciprocal());
        if (masses[next] == null) {
          masses[next] = due;
          queue[tail++] = next;
        } else if (!masses[next].matches(due)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether the weights into each state sum to those out of it. */
  public boolean doublyStochastic() {
    if (!chain.analysis().doublyStochastic()) {
      return false;
    }
    @Nullable Fingerprint[] exact = weights();
    Fingerprint minusOne = Fingerprint.of(Rational.ONE.negate());
    var excess = new Fingerprint[chain.size()];
    Arrays.fill(excess, Fingerprint.ZERO);
    var inexact = new BitSet();
    for (int state = 0; state < excess.length; state++) {
      monitor.progress(STAGE, (double) state / excess.length);
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int next = moves.target()[move];
        Fingerprint weight = exact[move];
        if (weight == null) {
          inexact.set(state);
          inexact.set(next);
        } else {
          excess[next] = excess[next].plus(weight);
          excess[state] = excess[state].plus(weight.times(minusOne));
        }
      }
    }
    for (int state = 0; state < excess.length; state++) {
      if (!inexact.get(state) && !excess[state].matches(Fingerprint.ZERO)) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Fingerprint[] weights() {
    if (weights == null) {
      weights = readWeights();
    }
    return weights;
  }

  private @Nullable Fingerprint[] readWeights() {
    StateSet states = chain.stateSet();
    requireRoom(0);
    var exact = new Fingerprint[moves.count()];
    Map<Rational, Fingerprint> shared = new HashMap<>();
    long made = 0;
    for (int state = 0; state < states.size(); state++) {
      monitor.progress(STAGE, (double) state / states.size());
      SparseDistribution row = chain.model().row(states.digits(state)).moves();
      for (int k = 0; k < row.size(); k++) {
        if (row.weights().get(k).plain() instanceof Rational weight) {
          int move = moves.find(state, states.indexOf(row.states().get(k)));
          exact[move] = shared.computeIfAbsent(weight, Fingerprint::of);
        }
      }
      if (shared.size() > MAX_SHARED) {
        made += shared.size();
        requireRoom(made);
        shared.clear();
      }
    }
    return exact;
  }

  private void requireRoom(long distinctWeights) {
    Memory.require(
        20.0 * moves.count() + (double) Fingerprint.BYTES * (2L * chain.size() + distinctWeights),
        "checking the balance of " + Words.count(moves.count(), "move"),
        "use a smaller chain");
  }
}
