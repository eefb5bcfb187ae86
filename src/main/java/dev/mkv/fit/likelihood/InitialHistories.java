package dev.mkv.fit.likelihood;

import dev.mkv.data.Counts;
import dev.mkv.data.Histories;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The first k observations of each path, called its opening, from which a fit of order k gets the
 * law of its start.
 *
 * <p>Every path counts, however short. One that ends in a final state stays there, which fills its
 * k places. One that merely stops is censored, as in Kaplan and Meier's estimate: each observation
 * is taken to follow those before it as it did in the paths that got so far.
 */
public final class InitialHistories {
  private final int order;
  private final BitSet finals;

  /**
   * The different openings in rising order, where a short one comes before those that extend it.
   */
  private final List<int[]> runs;

  private final List<Real> counts;

  /** How often each history was followed by an observation, anywhere in a path. */
  private final NavigableMap<int[], Double> histories = new TreeMap<>(Arrays::compare);

  /** The number of states that can follow any history under a prior, or 0 with no prior. */
  private final int width;

  private InitialHistories(int order, Map<int[], Double> seen, BitSet finals, int width) {
    this.order = order;
    this.finals = finals;
    this.width = width;
    runs = List.copyOf(seen.keySet());
    counts = seen.values().stream().<Real>map(Rational::of).toList();
  }

  /** The first states of some counts. */
  static InitialHistories of(Counts counts) {
    Map<int[], Double> seen = new TreeMap<>(Arrays::compare);
    for (int state = 0; state < counts.labels().size(); state++) {
      if (counts.first(state) > 0) {
        seen.put(new int[] {state}, counts.first(state));
      }
    }
    return new InitialHistories(1, seen, new BitSet(), 0);
  }

  /** For a fit to some histories, with or without a prior. */
  static InitialHistories of(Histories data, boolean prior) {
    Map<int[], Double> seen = new TreeMap<>(Arrays::compare);
    for (Histories.PathPiece first : data.firsts()) {
      seen.merge(filled(first.states(), data.order(), data.finals()), first.count(), Double::sum);
    }
    var initialHistories =
        new InitialHistories(data.order(), seen, data.finals(), prior ? data.labels().size() : 0);
    data.successorCounts()
        .forEach(
            successors -> initialHistories.histories.put(successors.history(), successors.total()));
    return initialHistories;
  }

  /** A run that ends in a final state, with that repeated up to the length of a history. */
  private static int[] filled(int[] run, int order, BitSet finals) {
    int last = run[run.length - 1];
    if (!finals.get(last)) {
      return run;
    }
    int[] history = Arrays.copyOf(run, order);
    Arrays.fill(history, run.length, order, last);
    return history;
  }

  List<int[]> runs() {
    return runs;
  }

  /** How many paths had each different opening. */
  public List<Real> counts() {
    return counts;
  }

  /**
   * The law of the first history, given the {@link #counts} or other values of them. It is empty if
   * the data do not tell it, as when a path stopped at states that no other shows.
   */
  public NavigableMap<int[], Real> law(List<Real> weights) {
    NavigableMap<int[], Real> law = new TreeMap<>(Arrays::compare);
    if (!runs.isEmpty() && !share(0, runs.size(), 0, Rational.ONE, weights, law)) {
      law.clear();
    }
    return law;
  }

  /** Shares a mass among a range of runs, which agree in their first {@code known} states. */
  private boolean share(
      int begin, int end, int known, Real mass, List<Real> weights, Map<int[], Real> law) {
    int first = runs.get(begin).length == known ? begin + 1 : begin;
    if (first == end) {
      return complete(runs.get(begin), mass, law);
    }
    Real total = Reals.sum(weights.subList(first, end));
    int from = first;
    while (from < end) {
      int to = from + 1;
      while (to < end && runs.get(to)[known] == runs.get(from)[known]) {
        to++;
      }
      Real part =
          to - from == end - first
              ? mass
              : mass.times(Reals.sum(weights.subList(from, to)).dividedBy(total));
      if (!share(from, to, known + 1, part, weights, law)) {
        return false;
      }
      from = to;
    }
    return true;
  }

  /**
   * Gives a mass to a run that no opening extends. A short run goes on as those states did later in
   * the paths, or failing that as the prior has it.
   */
  private boolean complete(int[] run, Real mass, Map<int[], Real> law) {
    if (run.length == order) {
      law.put(run, mass);
      return true;
    }
    int[] beyond = run.clone();
    beyond[run.length - 1]++;
    Map<int[], Double> later = histories.subMap(run, beyond);
    Real total = Rational.of(later.values().stream().mapToDouble(count -> count).sum());
    later.forEach(
        (history, count) -> law.put(history, mass.times(Rational.of(count).dividedBy(total))));
    for (int next = 0; later.isEmpty() && next < width; next++) {
      int[] longer = Arrays.copyOf(run, run.length + 1);
      longer[run.length] = next;
      complete(filled(longer, order, finals), mass.dividedBy(Real.of(width)), law);
    }
    return !later.isEmpty() || width > 0;
  }
}
