package dev.mkv.numeric.analysis;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The textbook answers, by transitive closure and dense Gaussian elimination to 300 digits. */
final class Oracle {
  private static final MathContext DIGITS = new MathContext(300);
  private static final BigDecimal OWN_ERROR = new BigDecimal("1e-180");

  private final TimeKind time;
  private final int size;
  private final BigDecimal[][] weight;

  Oracle(Sample sample) {
    time = sample.time;
    size = sample.size();
    weight = new BigDecimal[size][size];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        weight[i][j] = sample.weight(i, j);
      }
    }
  }

  /** Asserts that the truth lies within the answer's bound. */
  static void assertCovers(BigDecimal truth, Real answer, String what) {
    BigDecimal error = truth.subtract(new BigDecimal(answer.value())).abs();
    assertTrue(
        error.compareTo(new BigDecimal(answer.bound()).add(OWN_ERROR)) <= 0,
        () -> what + ": " + answer + " misses " + truth.round(MathContext.DECIMAL128));
  }

  /** Whether i leads to j, in no steps or more, without moving on from a stop. */
  boolean[][] leads(BitSet stops) {
    boolean[][] leads = new boolean[size][size];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        leads[i][j] = i == j || (!stops.get(i) && weight[i][j].signum() > 0);
      }
    }
    for (int k = 0; k < size; k++) {
      for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
          leads[i][j] |= leads[i][k] && leads[k][j];
        }
      }
    }
    return leads;
  }

  BigDecimal[] reach(BitSet target, BitSet avoided, BigDecimal killing) {
    boolean[][] leads = leads(avoided);
    IntPredicate open = i -> !target.get(i) && target.stream().anyMatch(j -> leads[i][j]);
    return solve(open, killing, i -> target.get(i) ? ONE : ZERO);
  }

  /** The states from which the target is sure. */
  IntPredicate sure(BitSet target) {
    boolean[][] leads = leads(target);
    return i ->
        IntStream.range(0, size)
            .allMatch(j -> !leads[i][j] || target.stream().anyMatch(k -> leads[j][k]));
  }

  BigDecimal[] mean(BitSet target) {
    IntPredicate open = sure(target).and(i -> !target.get(i));
    return solve(open, ZERO, i -> open.test(i) ? ONE : ZERO);
  }

  BigDecimal[] secondMoment(BitSet target) {
    IntPredicate open = sure(target).and(i -> !target.get(i));
    BigDecimal[] mean = mean(target);
    BigDecimal step = time == TimeKind.DISCRETE ? ONE : ZERO;
    return solve(open, ZERO, i -> open.test(i) ? mean[i].add(mean[i]).subtract(step) : ZERO);
  }

  /** The long-run share of a state from each start: its class's chance over its mean return. */
  BigDecimal[] longRun(int state) {
    boolean[][] leads = leads(new BitSet());
    BigDecimal[] share = reach(Sample.set(state), new BitSet(), ZERO);
    if (IntStream.range(0, size).anyMatch(j -> leads[state][j] && !leads[j][state])) {
      Arrays.fill(share, ZERO);
    }
    BigDecimal[] back = mean(Sample.set(state));
    BigDecimal cycle = ONE;
    for (int j = 0; j < size; j++) {
      cycle = cycle.add(weight[state][j].multiply(back[j]));
    }
    for (int i = 0; i < size; i++) {
      share[i] = share[i].divide(cycle, DIGITS);
    }
    return share;
  }

  /** Solves the first-step equations of the open states; elsewhere x is the right-hand side. */
  private BigDecimal[] solve(IntPredicate open, BigDecimal killing, IntFunction<BigDecimal> side) {
    BigDecimal[][] rows = new BigDecimal[size][size + 1];
    for (int i = 0; i < size; i++) {
      Arrays.fill(rows[i], ZERO);
      rows[i][i] = ONE;
      rows[i][size] = side.apply(i);
      if (open.test(i)) {
        for (int j = 0; j < size; j++) {
          rows[i][j] = weight[i][j].negate();
        }
        rows[i][i] = Arrays.stream(weight[i]).reduce(killing, BigDecimal::add);
      }
    }
    for (int k = 0; k < size; k++) {
      for (int i = 0; i < size; i++) {
        if (i != k && rows[i][k].signum() != 0) {
          subtract(rows[i], rows[k], k);
        }
      }
    }
    BigDecimal[] solution = new BigDecimal[size];
    Arrays.setAll(solution, i -> rows[i][size].divide(rows[i][i], DIGITS));
    return solution;
  }

  private void subtract(BigDecimal[] row, BigDecimal[] pivotRow, int pivot) {
    BigDecimal factor = row[pivot].divide(pivotRow[pivot], DIGITS);
    row[pivot] = ZERO;
    for (int j = pivot + 1; j <= size; j++) {
      if (pivotRow[j].signum() != 0) {
        row[j] = row[j].subtract(factor.multiply(pivotRow[j]), DIGITS);
      }
    }
  }
}
