package dev.mkv.numeric.solve.exact;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.polynomial.Integers;
import java.math.BigInteger;

/** The factors A = L U of an integer matrix modulo a prime, where U has 1 on its diagonal. */
final class ModularFactors {
  final long prime;
  private final FillPattern pattern;
  private final long[][] lower;
  private final long[] inversePivots;
  private final long[][] upper;

  private ModularFactors(FillPattern pattern, long prime) {
    this.pattern = pattern;
    this.prime = prime;
    lower = new long[pattern.size()][];
    inversePivots = new long[pattern.size()];
    upper = new long[pattern.size()][];
  }

  /** A chain's leading minors are positive, so only a few primes can divide a pivot. */
  static ModularFactors of(
      FillPattern pattern, int[][] columns, BigInteger[][] entries, Monitor monitor) {
    var factors = new ModularFactors(pattern, Integers.LARGEST_PRIME);
    while (!factors.eliminate(columns, entries, monitor)) {
      factors = new ModularFactors(pattern, Integers.primeBelow(factors.prime));
    }
    return factors;
  }

  private boolean eliminate(int[][] columns, BigInteger[][] entries, Monitor monitor) {
    long[] row = new long[pattern.size()];
    for (int i = 0; i < row.length; i++) {
      monitor.progress(FillPattern.STAGE, (double) i / row.length);
      for (int at = 0; at < columns[i].length; at++) {
        row[columns[i][at]] = Integers.residue(entries[i][at], prime);
      }
      for (int k : pattern.lower[i]) {
        scatter(row[k], pattern.upper[k], upper[k], row);
      }
      if (row[i] == 0) {
        return false;
      }
      inversePivots[i] = Integers.inverse(row[i], prime);
      row[i] = 0;
      lower[i] = taken(row, pattern.lower[i], 1);
      upper[i] = taken(row, pattern.upper[i], inversePivots[i]);
    }
    return true;
  }

  private long[] taken(long[] row, int[] columns, long factor) {
    long[] taken = new long[columns.length];
    for (int at = 0; at < columns.length; at++) {
      taken[at] = row[columns[at]] * factor % prime;
      row[columns[at]] = 0;
    }
    return taken;
  }

  /** Overwrites a right-hand side with the solution. */
  void solve(long[] x, boolean left) {
    for (int i = 0; i < x.length; i++) {
      if (left) {
        scatter(x[i], pattern.upper[i], upper[i], x);
      } else {
        x[i] = gathered(x[i], pattern.lower[i], lower[i], x) * inversePivots[i] % prime;
      }
    }
    for (int i = x.length - 1; i >= 0; i--) {
      if (left) {
        x[i] = x[i] * inversePivots[i] % prime;
        scatter(x[i], pattern.lower[i], lower[i], x);
      } else {
        x[i] = gathered(x[i], pattern.upper[i], upper[i], x);
      }
    }
  }

  private void scatter(long factor, int[] columns, long[] row, long[] x) {
    for (int at = 0; at < columns.length; at++) {
      x[columns[at]] = (x[columns[at]] + (prime - factor) * row[at]) % prime;
    }
  }

  private long gathered(long first, int[] columns, long[] row, long[] x) {
    long rest = first;
    for (int at = 0; at < columns.length; at++) {
      rest = (rest + (prime - row[at]) * x[columns[at]]) % prime;
    }
    return rest;
  }
}
