package dev.mkv.numeric.solve;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gaussian elimination for x(i) = E[s^T f(X(T))] from the state i, where T is the time at which a
 * chain leaves some states. It works in any arithmetic, and for any real s in discrete time.
 *
 * <p>The equations are (I - sQ) x = sRf in discrete time, and (-log s - Q) x = Rf in continuous
 * time. For s above 0 no entry off the diagonal is positive, so the series converges from every
 * state exactly when every pivot is positive (Berman and Plemmons, Nonnegative Matrices, theorem
 * 6.2.3). The states with the least fill go first (Markowitz's rule).
 */
public final class TiltedElimination {
  /** How the elimination ended. */
  public enum Outcome {
    SOLVED,
    /** The series diverges. This is found only for s above 0. */
    DIVERGES,
    /** A pivot is 0 within its bound. */
    TOO_NEAR,
    TOO_LARGE
  }

  private static final int MAX_UPDATES = 1_000_000;

  /** The most pivots of unknown sign that are passed over in search of a negative one. */
  private static final int MAX_DOUBTFUL = 8;

  /** The equation of one state. */
  private static final class Row {
    final int state;

    /** The weights of the moves to unknown states that are not yet eliminated. */
    final Map<Integer, Real> inside = new HashMap<>();

    final List<Real> sides = new ArrayList<>();
    final Set<Row> sources = new LinkedHashSet<>();

    Real diagonal = Rational.ZERO;

    /** The weight of the moves to all other states. */
    Real leaving = Rational.ZERO;

    /** The diagonal less the weights of all the moves, which gives the pivot a second formula. */
    Real killing = Rational.ZERO;

    Row(int state) {
      this.state = state;
    }

    long fill() {
      return (long) inside.size() * sources.size();
    }
  }

  private record Candidate(long fill, Row row) {}

  private final Map<Integer, Row> rows = new HashMap<>();
  private final List<Row> order = new ArrayList<>();
  private final BitSet wanted;
  private final Monitor monitor;
  private final Outcome outcome;
  private long updates;

  /**
   * Eliminates the unknown states.
   *
   * @param stays the probabilities of staying, or null in continuous time
   * @param wanted the states whose values are asked for. They go last, as the values of others may
   *     be beyond the range of a real.
   * @param sides for each function f, what Rf is at each unknown state
   */
  public TiltedElimination(
      Moves moves,
      @Nullable Vector stays,
      BitSet unknown,
      BitSet wanted,
      List<IntFunction<Real>> sides,
      Real s,
      Monitor monitor) {
    this.wanted = wanted;
    this.monitor = monitor;
    Real scale = stays == null ? Rational.ONE : s;
    Real killing = stays == null ? Reals.log(s).negate() : Rational.ONE.minus(s);
    unknown.stream().forEach(state -> rows.put(state, new Row(state)));
    for (Row row : rows.values()) {
      for (int move = moves.start()[row.state]; move < moves.start()[row.state + 1]; move++) {
        int next = moves.target()[move];
        Real weight = quick(moves.at(move).times(scale));
        if (unknown.get(next)) {
          link(row, next, weight);
        } else {
          row.leaving = row.leaving.plus(weight);
        }
      }
      sides.forEach(side -> row.sides.add(side.apply(row.state).times(scale)));
      row.killing = quick(killing);
      row.diagonal =
          stays == null ? balance(row) : quick(Rational.ONE.minus(s.times(stays.get(row.state))));
    }
    outcome = eliminate(scale.signum() > 0);
  }

  private static Real quick(Real number) {
    return number.isExact() || number.isZero() ? number : number.rounded();
  }

  private Row row(int state) {
    return Objects.requireNonNull(rows.get(state));
  }

  private void link(Row from, int to, Real weight) {
    from.inside.merge(to, weight, Real::plus);
    row(to).sources.add(from);
  }

  /** The diagonal as the sum of all that leaves, which cancels less where leaving is rare. */
  private static Real balance(Row row) {
    return Reals.sum(row.inside.values()).plus(row.leaving).plus(row.killing);
  }

  private Outcome eliminate(boolean positive) {
    Queue<Candidate> waiting =
        new PriorityQueue<>(
            Comparator.comparing((Candidate next) -> wanted.get(next.row.state))
                .thenComparingLong(Candidate::fill)
                .thenComparingInt(next -> next.row.state));
    rows.values().forEach(row -> waiting.add(new Candidate(row.fill(), row)));
    var done = new BitSet();
    int doubtful = 0;
    while (!waiting.isEmpty()) {
      Candidate next = waiting.remove();
      Row row = next.row;
      if (done.get(row.state) || next.fill != row.fill()) {
        continue;
      }
      done.set(row.state);
      monitor.progress("summing the generating function", (double) order.size() / rows.size());
      updates += row.fill();
      if (updates > MAX_UPDATES + 8L * rows.size()) {
        return Outcome.TOO_LARGE;
      }
      sharpen(row);
      Real pivot = row.diagonal;
      if (pivot.isExact()) {
        Augmented.requireSign(pivot, "whether the generating function converges");
      }
      if (!pivot.isZero() && !pivot.hasSign()) {
        if (!positive || ++doubtful > MAX_DOUBTFUL) {
          return Outcome.TOO_NEAR;
        }
        // If the series diverges even with a larger pivot, it surely diverges.
        row.diagonal = Rational.of(pivot.plain().upper() + Real.ROUNDOFF);
      } else if (positive && pivot.signum() <= 0) {
        return Outcome.DIVERGES;
      }
      order.add(row);
      for (Row changed : substitute(row)) {
        waiting.add(new Candidate(changed.fill(), changed));
      }
    }
    return doubtful > 0 ? Outcome.TOO_NEAR : Outcome.SOLVED;
  }

  private static void sharpen(Row row) {
    if (!row.diagonal.isExact()) {
      Real other = balance(row);
      if (!other.isExact()
          && other.plain().ball().radius() < row.diagonal.plain().ball().radius()) {
        row.diagonal = other;
      }
    }
  }

  /**
   * Puts a state's equation into those that read it, and gives the rows whose fill may have
   * changed.
   */
  private Set<Row> substitute(Row row) {
    Set<Row> changed = new LinkedHashSet<>(row.sources);
    for (int next : row.inside.keySet()) {
      row(next).sources.remove(row);
      changed.add(row(next));
    }
    for (Row source : row.sources) {
      Real share = Objects.requireNonNull(source.inside.remove(row.state)).dividedBy(row.diagonal);
      row.inside.forEach(
          (next, weight) -> {
            if (next == source.state) {
              source.diagonal = source.diagonal.minus(share.times(weight));
            } else {
              link(source, next, share.times(weight));
            }
          });
      for (int k = 0; k < row.sides.size(); k++) {
        source.sides.set(k, source.sides.get(k).plus(share.times(row.sides.get(k))));
      }
      source.leaving = source.leaving.plus(share.times(row.leaving));
      source.killing = source.killing.plus(share.times(row.killing));
    }
    return changed;
  }

  public Outcome outcome() {
    return outcome;
  }

  /** The solution for one of the sides, at each unknown state that is wanted. */
  public Map<Integer, Real> solve(int side) {
    Map<Integer, Real> solution = new HashMap<>();
    for (int k = order.size() - 1; k >= 0 && wanted.get(order.get(k).state); k--) {
      Row row = order.get(k);
      Real sum = row.sides.get(side);
      for (Map.Entry<Integer, Real> move : row.inside.entrySet()) {
        sum = sum.plus(move.getValue().times(Objects.requireNonNull(solution.get(move.getKey()))));
      }
      solution.put(row.state, sum.dividedBy(row.diagonal));
    }
    return solution;
  }
}
