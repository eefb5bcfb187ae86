package dev.mkv.numeric.infinite;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.analysis.RewardRates;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.solve.LinearSystem;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.solve.Solver;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * A finite continuous chain on the phases of a tail, with its long run and its Poisson equation.
 */
final class PhaseProcess {
  private final boolean exact;
  private final List<SortedMap<Integer, Real>> rows;
  private final Moves moves;
  private final Solver solver;
  private final ComputeSettings settings;
  private final List<int[]> classes = new ArrayList<>();

  /** The stationary law of each closed class. */
  private final List<Vector> laws = new ArrayList<>();

  /** The likeliest phase of each closed class. */
  private final BitSet anchors = new BitSet();

  /** The system on the other phases, by whether it is solved in fractions. */
  private final Map<Boolean, LinearSystem> toAnchors = new HashMap<>();

  /**
   * Takes each phase's positive rates by their destinations, none of which is the phase itself.
   *
   * @param exact whether to solve in fractions, which all the rates must then be
   */
  PhaseProcess(List<SortedMap<Integer, Real>> rows, boolean exact, ComputeSettings settings) {
    this.exact = exact;
    this.rows = rows;
    this.settings = settings;

    moves = movesOf(rows, exact);
    solver = new Solver(moves, settings, new PlanCache());
    var components = new Components(moves, new BitSet(), settings.monitor());
    BitSet closed = components.closedStates();
    for (int component = 0; component < components.count(); component++) {
      int[] phases = components.states(component);
      if (closed.get(phases[0])) {
        Vector law =
            phases.length == 1 ? Vector.of(List.of(Rational.ONE)) : solver.classLaw(phases).law();
        classes.add(phases);
        laws.add(law);
        anchors.set(phases[Pointwise.placeOfLargest(law.plain())]);
      }
    }
  }

  /** Some rows as sparse moves. */
  static Moves movesOf(List<SortedMap<Integer, Real>> rows, boolean exact) {
    int[] start = new int[rows.size() + 1];
    var targets = new IntList();
    List<Real> weights = new ArrayList<>();
    for (int phase = 0; phase < rows.size(); phase++) {
      rows.get(phase)
          .forEach(
              (destination, weight) -> {
                targets.add(destination);
                weights.add(exact ? ExactReal.of(weight) : weight);
              });
      start[phase + 1] = targets.size();
    }
    return Moves.of(start, targets.toArray(), weights.toArray(Real[]::new));
  }

  /** The phases of each closed class. */
  List<int[]> classes() {
    return classes;
  }

  /**
   * The long-run mean of a function of the phase, in the closed class with this number. Adding the
   * drift of any function leaves the mean as it is, and that of a guess at the potential leaves
   * next to nothing to average. So the mean keeps its digits even if it is near 0.
   */
  Real mean(int closedClass, Real[] function) {
    int[] phases = classes.get(closedClass);
    if (phases.length == 1) {
      return function[phases[0]];
    }
    if (isExactOn(function)) {
      return average(closedClass, function);
    }
    Real guess = Rational.of(average(closedClass, function).value());
    Real[] rest = Vectors.zeros(function.length);
    Arrays.stream(phases).forEach(phase -> rest[phase] = function[phase].minus(guess));
    return guess.plus(average(closedClass, residual(rest, guess(rest))));
  }

  private Real average(int closedClass, Real[] function) {
    int[] phases = classes.get(closedClass);
    Real sum = Rational.ZERO;
    for (int k = 0; k < phases.length; k++) {
      sum = sum.plus(laws.get(closedClass).finite(k).plain().times(function[phases[k]]));
    }
    return sum;
  }

  /**
   * The solution u of the Poisson equation A u = -f, where A is the generator and f has a mean of 0
   * in each closed class. It is the mean sum of f until the likeliest phase of a closed class. In
   * doubles, a guess is corrected once by its residual.
   */
  Real[] potential(Real[] function) {
    if (isExactOn(function)) {
      return solve(function);
    }
    Real[] guess = guess(function);
    Real[] correction = solve(residual(function, guess));
    Arrays.setAll(guess, phase -> guess[phase].plus(correction[phase]));
    return guess;
  }

  private boolean isExactOn(Real[] function) {
    return exact && Arrays.stream(function).allMatch(Rational.class::isInstance);
  }

  /** Numbers that are near the potential, and have no error of their own. */
  private Real[] guess(Real[] function) {
    return Arrays.stream(solve(function)).map(u -> Rational.of(u.value())).toArray(Real[]::new);
  }

  /** A function plus the drift of another. */
  private Real[] residual(Real[] function, Real[] other) {
    Real[] sums = new Real[function.length];
    for (int phase = 0; phase < sums.length; phase++) {
      sums[phase] = function[phase].rounded();
      for (Map.Entry<Integer, Real> move : rows.get(phase).entrySet()) {
        Real rise = other[move.getKey()].rounded().minus(other[phase].rounded());
        sums[phase] = sums[phase].plus(move.getValue().times(rise));
      }
    }
    return sums;
  }

  private Real[] solve(Real[] function) {
    int size = moves.size();
    Real[] potential = Vectors.zeros(size);
    BitSet others = BitSets.complement(anchors, size);
    if (others.isEmpty()) {
      return potential;
    }
    boolean exactly = isExactOn(function);
    LinearSystem system =
        toAnchors.computeIfAbsent(
            exactly,
            any ->
                (exactly == exact
                        ? solver
                        : new Solver(movesOf(rows, false), settings, new PlanCache()))
                    .system(
                        new Components(moves, anchors, settings.monitor()), others, Rational.ZERO));
    int[] phases = others.stream().toArray();
    var rates =
        RewardRates.of(
            Vector.of(size, phase -> exactly ? ExactReal.of(function[phase]) : function[phase]));
    Vector gains = system.totals(rates.gains(), phases);
    Vector losses = system.totals(rates.losses(), phases);
    for (int phase : phases) {
      potential[phase] = gains.finite(phase).minus(losses.finite(phase)).plain();
    }
    return potential;
  }
}
