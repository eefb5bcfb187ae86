package dev.mkv.model.rules;

import dev.mkv.base.Words;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Value;
import dev.mkv.model.RowSum;
import java.util.List;

/** The rows that a {@code matrix} line gives, in the order of the declared states. */
final class MatrixLine {
  final Span span;
  private final List<Value> rows;

  MatrixLine(Span span, List<Value> rows) {
    this.span = span;
    this.rows = rows;
    if (rows.isEmpty()) {
      throw new ScriptError(span, "this matrix has no rows", "give it one row for each state");
    }
    for (int i = 0; i < rows.size(); i++) {
      int length = rows.get(i).items().size();
      if (length != rows.size()) {
        throw new ScriptError(
            span,
            "a transition matrix is square, but this has "
                + Words.count(rows.size(), "row")
                + " and row "
                + i
                + ", counting from 0, has "
                + Words.count(length, "number"),
            "give each row one number for each state");
      }
    }
  }

  int size() {
    return rows.size();
  }

  /** The row at a position, in a chain of some number of states. */
  List<Value> row(int position, int states) {
    if (states != size()) {
      throw new ScriptError(
          span,
          "this matrix has "
              + Words.count(size(), "row")
              + ", but the chain has "
              + Words.count(states, "state"),
          "give it one row and one column for each state");
    }
    return rows.get(position).items();
  }

  /**
   * Whether every column sums to about {@code total}, as in a matrix written the other way, and
   * misses it by much less than a row's {@code gap}.
   */
  boolean columnsSumTo(double total, double gap) {
    double[] sums = new double[size()];
    double largest = 0;
    for (Value row : rows) {
      for (int j = 0; j < sums.length; j++) {
        double entry = row.items().get(j).asReal().plain().value();
        sums[j] += entry;
        largest = Math.max(largest, Math.abs(entry));
      }
    }
    return RowSum.allNear(sums, total, largest, gap);
  }
}
