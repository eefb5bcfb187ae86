package dev.mkv.data;

import dev.mkv.base.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Sparse transition counts over labelled states. Counts are whole and add up to less than 2^53, so
 * every sum of them is exact.
 */
public final class Counts {
  private static final double LIMIT = 0x1p53;

  private final List<String> labels;
  private final List<String> notes;
  private final int[] rowStarts;
  private final int[] targets;
  private final double[] counts;
  private final double[] rowTotals;
  private final double[] firsts;
  private final double total;

  private Counts(Builder builder) {
    labels = builder.labels;
    notes = List.copyOf(builder.notes);
    firsts = builder.firsts.clone();
    total = builder.total;
    long[] moves = builder.moves.sortedKeys();
    int states = labels.size();
    rowStarts = new int[states + 1];
    rowTotals = new double[states];
    targets = new int[moves.length];
    counts = new double[moves.length];
    for (int k = 0; k < moves.length; k++) {
      int from = (int) (moves[k] / states);
      targets[k] = (int) (moves[k] % states);
      counts[k] = builder.moves.get(moves[k]);
      rowTotals[from] += counts[k];
      rowStarts[from + 1]++;
    }
    for (int from = 0; from < states; from++) {
      rowStarts[from + 1] += rowStarts[from];
    }
  }

  public static Builder builder(List<String> labels) {
    return new Builder(labels);
  }

  /** The refusal to fit data that have no steps. */
  public static Failure noSteps() {
    return new Failure(
        "the data hold no step from one observation to the next",
        "give a path of two or more states, or a count above 0");
  }

  public List<String> labels() {
    return labels;
  }

  /** Short lines for a report: what was read, and what was left out and why. */
  public List<String> notes() {
    return notes;
  }

  public double get(int from, int to) {
    int at = Arrays.binarySearch(targets, rowStarts[from], rowStarts[from + 1], to);
    return at < 0 ? 0 : counts[at];
  }

  public double rowTotal(int from) {
    return rowTotals[from];
  }

  /** The states that a step from this one was seen to reach, rising. */
  public int[] targets(int from) {
    return Arrays.copyOfRange(targets, rowStarts[from], rowStarts[from + 1]);
  }

  /** How many paths began in this state. */
  public double first(int state) {
    return firsts[state];
  }

  /** The number of steps. */
  public double total() {
    return total;
  }

  /** Whether other counts are equal to these, comparing states by number. */
  public boolean sameAs(Counts other) {
    return Arrays.equals(rowStarts, other.rowStarts)
        && Arrays.equals(targets, other.targets)
        && Arrays.equals(counts, other.counts)
        && Arrays.equals(firsts, other.firsts);
  }

  /** Adds up counts, given in any order. */
  public static final class Builder {
    private final List<String> labels;
    private final List<String> notes = new ArrayList<>();
    private final SumTable moves = new SumTable();
    private final double[] firsts;
    private double total;

    private Builder(List<String> labels) {
      this.labels = List.copyOf(labels);
      firsts = new double[labels.size()];
    }

    public Builder add(int from, int to, double n) {
      int states = firsts.length;
      total = sum(total, n);
      moves.add(
          (long) Objects.checkIndex(from, states) * states + Objects.checkIndex(to, states), n);
      return this;
    }

    public Builder addFirst(int state, double n) {
      firsts[state] = sum(firsts[state], n);
      return this;
    }

    public Builder addNotes(List<String> lines) {
      notes.addAll(lines);
      return this;
    }

    public Counts build() {
      return new Counts(this);
    }

    private static double sum(double sofar, double n) {
      if (n < 0 || n != Math.rint(n)) {
        throw new Failure(
            "a count must be a whole number, 0 or more, and " + n + " is not",
            "give how often each move was seen; probabilities belong in a `chain`");
      }
      if (sofar + n >= LIMIT) {
        throw new Failure(
            "the counts add up to more than 9e15, the most that can be counted exactly",
            "check the largest of them");
      }
      return sofar + n;
    }
  }
}
