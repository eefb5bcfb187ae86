package dev.mkv.model;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.lang.value.Distribution;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.real.Precision;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a chain is reversible or doubly stochastic. Doubles can only refute such a
 * balance, so a chain that passes in doubles is checked again in the rules' own fractions, by their
 * {@link Fingerprint}s, in linear time.
 */
public final class BalanceCheck {
  private static final String STAGE = "checking the balance of the exact weights";

  /** Rules tend to give the same few weights again and again. */
  private static final int MAX_SHARED = 4096;

  /**
   * The irrational weights of a larger chain are balanced only in doubles, unless some are faint.
   */
  private static final int MAX_REFINED = 5000;

  private final ListedChain chain;
  private final Moves moves;
  private final Monitor monitor;

  /** Each move's weight, or null if that is no exact fraction. */
  private @Nullable Fingerprint @Nullable [] weights;

  public BalanceCheck(ListedChain chain) {
    this.chain = chain;
    moves = chain.chain().moves();
    monitor = chain.settings().monitor();
  }

  /** Whether some law that is positive everywhere is in detailed balance. */
  public boolean reversible() {
    if (moves.isExact()) {
      return balances(moves::at, (mass, due) -> mass.minus(due).isZero());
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
    return irrationalWeightsBalance();
  }

  /**
   * Doubles pass any cycle that has a weight below their range, and the smallest imbalances. So
   * masses are propagated once more, in numbers that can be worked out in more digits.
   */
  private boolean irrationalWeightsBalance() {
    boolean faint = Arrays.stream(moves.plain().weight()).anyMatch(weight -> weight <= Moves.FAINT);
    if (!Arrays.asList(weights()).contains(null) || (!faint && moves.count() > MAX_REFINED)) {
      return true;
    }
    Real[] own = new Real[moves.count()];
    Arrays.fill(own, Precision.tracked(Distribution.VANISHED));
    forEachWeight((weight, move) -> own[move] = Precision.tracked(weight));
    try {
      return balances(move -> own[move], (mass, due) -> isOne(due.dividedBy(mass)));
    } catch (Failure noRatio) {
      if (!faint) {
        return true;
      }
      throw new Failure(
          "whether "
              + chain.model().title()
              + " is reversible depends on weights that are known only to be below 1e-300",
          "ask about the states that matter, with `restrict`");
    }
  }

  private static boolean isOne(Real ratio) {
    Real gap = Precision.settled(ratio.minus(Rational.ONE), 0.5);
    return gap.isZero() || !gap.hasSign();
  }

  /**
   * Propagates masses from state to state by detailed balance, and says whether every other move
   * agrees with them.
   */
  private boolean balances(IntFunction<Real> weight, BiPredicate<Real, Real> agree) {
    Real[] masses = Vectors.zeros(moves.size());
    Deque<Integer> waiting = new ArrayDeque<>();
    for (int root = 0; root < masses.length; root++) {
      if (masses[root].isZero()) {
        masses[root] = Rational.ONE;
        waiting.add(root);
      }
      while (!waiting.isEmpty()) {
        monitor.progress(STAGE, Double.NaN);
        if (!propagates(waiting.remove(), masses, waiting, weight, agree)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean propagates(
      int state,
      Real[] masses,
      Deque<Integer> waiting,
      IntFunction<Real> weight,
      BiPredicate<Real, Real> agree) {
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      int next = moves.target()[move];
      int back = moves.find(next, state);
      if (back < 0) {
        return false;
      }
      Real due = masses[state].times(weight.apply(move)).dividedBy(weight.apply(back));
      if (masses[next].isZero()) {
        masses[next] = due;
        waiting.add(next);
      } else if (!agree.test(masses[next], due)) {
        return false;
      }
    }
    return true;
  }

  /** Propagates masses from a state along the moves whose weights are exact both ways. */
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
    requireRoom(0);
    var exact = new Fingerprint[moves.count()];
    Map<Rational, Fingerprint> shared = new HashMap<>();
    long[] made = {0};
    forEachWeight(
        (weight, move) -> {
          if (weight instanceof Rational fraction) {
            exact[move] = shared.computeIfAbsent(fraction, Fingerprint::of);
          }
          if (shared.size() > MAX_SHARED) {
            made[0] += shared.size();
            requireRoom(made[0]);
            shared.clear();
          }
        });
    return exact;
  }

  /**
   * Passes each weight, as the model's rows give it, to an action along with the position of its
   * move.
   */
  private void forEachWeight(ObjIntConsumer<Real> action) {
    StateSet states = chain.stateSet();
    for (int state = 0; state < states.size(); state++) {
      monitor.progress(STAGE, (double) state / states.size());
      SparseDistribution row = chain.model().row(states.valuation(state)).moves();
      for (int k = 0; k < row.size(); k++) {
        action.accept(
            row.weights().get(k).plain(), moves.find(state, states.indexOf(row.states().get(k))));
      }
    }
  }

  private void requireRoom(long distinctWeights) {
    MemoryLimit.require(
        20.0 * moves.count() + (double) Fingerprint.BYTES * (2L * chain.size() + distinctWeights),
        "checking the balance of " + Words.count(moves.count(), "move"),
        "use a smaller chain");
  }
}
