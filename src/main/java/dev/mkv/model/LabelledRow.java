package dev.mkv.model;

import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A buffer for the {@link NamedMoves} of one state in doubles, which finds the moves to a target.
 */
public final class LabelledRow {
  /** The largest relative error of a total weight that is given out. */
  private static final double MAX_ERROR = 0x1p-46;

  private final StatePacking packing;
  private final int words;
  private final long[] source;
  private final long[] code;
  private final long[] valuation;
  private long[] targets;
  private double[] weights = new double[16];
  private double[] errors = new double[16];
  private long[] labels = new long[16];
  private int size;

  /**
   * A hash table of the moves by their targets: the first in each bucket, and the one after each.
   */
  private int[] firsts = new int[0];

  private int[] followers = new int[0];
  private int buckets;

  LabelledRow(StatePacking packing) {
    this.packing = packing;
    words = packing.words();
    source = new long[words];
    code = new long[words];
    valuation = new long[packing.cells()];
    targets = new long[weights.length * words];
  }

  /** Empties it, for the moves of a state. */
  void start(long[] state) {
    packing.pack(state, source, 0);
    size = 0;
    buckets = 0;
  }

  /** Adds a move to a packed state. */
  public void add(long[] target, double weight, double relativeError, long label) {
    if (size == weights.length) {
      targets = Arrays.copyOf(targets, 2 * size * words);
      weights = Arrays.copyOf(weights, 2 * size);
      errors = Arrays.copyOf(errors, 2 * size);
      labels = Arrays.copyOf(labels, 2 * size);
    }
    System.arraycopy(target, 0, targets, size * words, words);
    weights[size] = weight;
    errors[size] = weight > Moves.FAINT ? relativeError : 1;
    labels[size++] = label;
  }

  /** Adds a stay with no event, which weighs as much as all the moves so far. */
  public void makeLazy() {
    double sum = 0;
    double error = 0;
    for (int move = 0; move < size; move++) {
      sum += weights[move];
      error += weights[move] * errors[move];
    }
    if (size > 0) {
      add(source, sum, 1.01 * (error / sum + size * Real.ROUNDOFF), 0);
    }
  }

  /** Makes each move to a state that fails a test stay, with its events. */
  public void confine(Predicate<long[]> inside) {
    for (int move = 0; move < size; move++) {
      packing.unpack(targets, move * words, valuation);
      if (!inside.test(valuation)) {
        System.arraycopy(source, 0, targets, move * words, words);
      }
    }
  }

  /** Drops the moves that stay. */
  public void keepJumps() {
    int kept = 0;
    for (int move = 0; move < size; move++) {
      if (!leadsTo(move, source)) {
        System.arraycopy(targets, move * words, targets, kept * words, words);
        weights[kept] = weights[move];
        errors[kept] = errors[move];
        labels[kept++] = labels[move];
      }
    }
    size = kept;
  }

  /** The first move to a state, or -1. The row must be complete. */
  int firstTo(long[] target) {
    if (buckets == 0) {
      index();
    }
    packing.pack(target, code, 0);
    return matching(firsts[bucket(code, 0)]);
  }

  /** The total weight of the moves to a state, or null if doubles do not give it closely. */
  @Nullable Real weightTo(long[] target) {
    double sum = 0;
    double error = 0;
    for (int move = firstTo(target); move >= 0; move = after(move)) {
      sum += weights[move];
      error += weights[move] * errors[move] + sum * Real.ROUNDOFF;
    }
    return sum == 0
        ? Rational.ZERO
        : error <= MAX_ERROR * sum ? Real.within(sum, 1.01 * error) : null;
  }

  /** The move after this one to the state that was last asked for, or -1. */
  int after(int move) {
    return matching(followers[move]);
  }

  double weight(int move) {
    return weights[move];
  }

  double relativeError(int move) {
    return errors[move];
  }

  long label(int move) {
    return labels[move];
  }

  private void index() {
    buckets = 4 * Integer.highestOneBit(size + 1);
    if (firsts.length < buckets) {
      firsts = new int[buckets];
      followers = new int[buckets];
    }
    Arrays.fill(firsts, 0, buckets, -1);
    for (int move = 0; move < size; move++) {
      int bucket = bucket(targets, move * words);
      followers[move] = firsts[bucket];
      firsts[bucket] = move;
    }
  }

  private int bucket(long[] codes, int offset) {
    long hash = 0;
    for (int word = 0; word < words; word++) {
      hash = (hash + codes[offset + word]) * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> Long.numberOfLeadingZeros(buckets - 1L));
  }

  private int matching(int first) {
    int move = first;
    while (move >= 0 && !leadsTo(move, code)) {
      move = followers[move];
    }
    return move;
  }

  private boolean leadsTo(int move, long[] state) {
    return targets[move * words] == state[0]
        && (words == 1
            || Arrays.equals(targets, move * words, (move + 1) * words, state, 0, words));
  }
}
