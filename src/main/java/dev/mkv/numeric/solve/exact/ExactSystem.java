package dev.mkv.numeric.solve.exact;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The matrix A = diag(moves out + killing) - moves on some states, in {@link ExactReal} numbers.
 * Fractions are solved for by {@link DixonLifting}, and formulas by {@link FormulaFactors}.
 */
public final class ExactSystem {
  private final Monitor monitor;
  private final FillPattern pattern;

  /** For each row, its columns and its entries, with the diagonal first. */
  private final int[][] columns;

  private final Real[][] entries;
  private final boolean numeric;
  private @Nullable DixonLifting lifting;
  private @Nullable FormulaFactors factors;

  public ExactSystem(Moves moves, BitSet unknown, Real killing, Monitor monitor) {
    this.monitor = monitor;
    pattern = new FillPattern(moves, unknown, monitor);
    columns = new int[pattern.size()][];
    entries = new Real[pattern.size()][];
    boolean allNumeric = true;
    for (int i = 0; i < pattern.size(); i++) {
      monitor.progress(FillPattern.STAGE, Double.NaN);
      readRow(i, moves, killing);
      allNumeric &= isNumeric(entries[i]);
    }
    numeric = allNumeric;
  }

  private void readRow(int i, Moves moves, Real killing) {
    int first = moves.start()[pattern.states[i]];
    int end = moves.start()[pattern.states[i] + 1];
    int[] places = new int[end - first + 1];
    Real[] row = new Real[places.length];
    places[0] = i;
    row[0] = ExactReal.of(killing);
    int count = 1;
    for (int move = first; move < end; move++) {
      Real weight = ExactReal.of(moves.at(move));
      row[0] = row[0].plus(weight);
      if (pattern.place(moves.target()[move]) >= 0) {
        places[count] = pattern.place(moves.target()[move]);
        row[count++] = weight.negate();
      }
    }
    columns[i] = Arrays.copyOf(places, count);
    entries[i] = Arrays.copyOf(row, count);
  }

  private static boolean isNumeric(Real[] numbers) {
    boolean numeric = true;
    for (Real number : numbers) {
      numeric &= !ExactReal.isFormula(number);
    }
    return numeric;
  }

  /** Solves A x = side, or x A = side from the left. Both have an entry for every state. */
  public Real[] solve(Real[] side, boolean left) {
    Real[] ordered = new Real[pattern.size()];
    for (int k = 0; k < ordered.length; k++) {
      ordered[k] = ExactReal.of(side[pattern.states[k]]);
    }
    Real[] solved;
    if (numeric && isNumeric(ordered)) {
      lifting = lifting == null ? new DixonLifting(pattern, columns, entries, monitor) : lifting;
      solved = lifting.solve(ordered, left);
    } else {
      factors = factors == null ? new FormulaFactors(pattern, columns, entries, monitor) : factors;
      solved = factors.solve(ordered, left);
    }
    Real[] solution = Vectors.zeros(side.length);
    for (int k = 0; k < solved.length; k++) {
      solution[pattern.states[k]] = solved[k];
    }
    return solution;
  }
}
