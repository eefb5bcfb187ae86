package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Bounds;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The optimum of a criterion with no horizon, whose policy depends on the state alone. */
final class StationaryOptimum implements Optimum {
  /** A reward that keeps a search from ever taking a choice. */
  private static final double FORBIDDEN = -1e100;

  private final StoppingProblem problem;
  private final ChoiceGraph graph;
  private final ComputeSettings settings;
  private final SubprocessBuilder parts;
  private final ComponentSweep sweep;

  /** The gain from each node, if the numbers are augmented. */
  private Real @Nullable [] augmented;

  private boolean hasKink;
  private int @Nullable [] policy;

  StationaryOptimum(StoppingProblem problem, ComputeSettings settings) {
    this.problem = problem;
    this.settings = settings;
    graph = problem.graph;
    hasKink = problem.hasKink;
    parts = new SubprocessBuilder(problem);
    sweep = new ComponentSweep(problem, parts, new PolicySolver(settings));
    sweep.run();
    if (problem.arithmetic != NumberKind.FLOATING && !problem.open.isEmpty()) {
      augmented = solveInReals();
    }
  }

  @Override
  public Real value(InitialLaw start) {
    BitSet states = BitSets.of(start.states());
    if (states.intersects(problem.undefined)) {
      int state = BitSets.intersection(states, problem.undefined).nextSetBit(0);
      throw noValue("from " + problem.process.names().apply(state) + " " + problem.whyUndefined);
    }
    boolean gains = states.intersects(problem.gaining);
    boolean loses = states.intersects(problem.losing);
    if (gains && loses) {
      throw noValue("it can grow without end, and it can also fall without end");
    }
    if (gains || loses) {
      return problem.gains.signed(gains ? Real.infinity() : Real.infinity().negate());
    }
    double factor = problem.factor.plain().value();
    return StartMean.of(
        start, this::finite, state -> factor * sweep.estimates.sizes()[state], hasKink, settings);
  }

  private Real finite(int state) {
    if (!problem.open.get(state)) {
      return problem.ones.get(state) ? Rational.ONE : Rational.ZERO;
    }
    if (augmented != null && problem.arithmetic == NumberKind.EXACT) {
      return problem.gains.signed(augmented[parts.nodeOf(state)]).times(problem.factor);
    }
    if (problem.hasMixedCycles && !Double.isFinite(sweep.estimates.bounds()[state])) {
      throw balanced();
    }
    Real gain = sweep.estimates.at(state);
    if (!problem.ones.isEmpty() && Math.abs(gain.value()) > 1) {
      gain = Real.within(problem.gains.sign, gain.bound());
    }
    if (augmented != null) {
      gain = Dual.of(gain, Dual.slope(augmented[parts.nodeOf(state)]));
    }
    return problem.gains.signed(gain).times(problem.factor);
  }

  private static Failure balanced() {
    return noValue(
        "on some cycle its gains and losses never end, and in the long run they balance");
  }

  private static Failure noValue(String why) {
    return new Failure(
        "this total has no best value: " + why, "give it an end with `within`, or a `discount`");
  }

  @Override
  public int choice(int state, int step) {
    if (policy == null) {
      policy = findPolicy();
    }
    return policy[state];
  }

  /** Takes the first of the good choices, and then another where that one would never arrive. */
  private int[] findPolicy() {
    BitSet rested = problem.ends.ledBy(sweep.bestRests);
    BitSet passing = BitSets.difference(problem.open, rested);
    BitSet good = BitSets.union(problem.good, sweep.best);
    good.or(BitSets.intersection(problem.resting, graph.choicesOf(rested)));
    good.or(BitSets.intersection(problem.ends.inner, graph.choicesOf(passing)));
    int[] chosen = ProperPolicy.firstAmong(graph, good);
    if (problem.killing.isZero()) {
      ProperPolicy.steer(graph, chosen, good, passing, graph.outside(passing));
    }
    for (StoppingProblem.Route route : problem.routes) {
      ProperPolicy.steer(graph, chosen, good, route.region(), route.goal());
    }
    return chosen;
  }

  /** Goes on from the policy that doubles gave, on all the open states at once. */
  private Real[] solveInReals() {
    Subprocess part = parts.ofOpen(problem.open.stream().toArray());
    var solver = new PolicySolver(settings);
    Real[] rewards = new Real[part.choices()];
    Arrays.setAll(rewards, choice -> problem.arithmetic.kept(earned(part.origin[choice])));
    int[] first = Arrays.copyOf(part.first, part.size);
    for (int node = 0; node < part.size; node++) {
      while (!marks(part.origin[first[node]]).get(index(part.origin[first[node]]))) {
        first[node]++;
      }
    }
    var iteration = new RealIteration(parts.inReals(part), first, solver);
    if (!iteration.optimiseTotal(rewards)) {
      throw balanced();
    }
    if (problem.arithmetic == NumberKind.SLOPES) {
      return withSlopesOfTies(part, iteration, solver);
    }
    iteration.requireSettled();
    for (int choice = 0; choice < part.choices(); choice++) {
      marks(part.origin[choice]).set(index(part.origin[choice]), iteration.isTied(choice));
    }
    if (problem.hasMixedCycles
        && EndComponents.of(graph, BitSets.union(sweep.best, problem.ends.inner))
            .inner
            .intersects(sweep.best)) {
      throw balanced();
    }
    return iteration.values();
  }

  /** The set that says whether a choice or a rest is among the best, at its {@link #index}. */
  private BitSet marks(int origin) {
    return origin < 0 ? sweep.bestRests : sweep.best;
  }

  private static int index(int origin) {
    return origin < 0 ? ~origin : origin;
  }

  /** What a choice or a rest gains at once, with its moves to states that are worth 1. */
  private Real earned(int origin) {
    if (origin < 0) {
      return Objects.requireNonNull(problem.restAt(~origin)).gain();
    }
    Real earned = problem.gains.at(origin);
    for (int move = graph.start[origin]; move < graph.start[origin + 1]; move++) {
      if (problem.ones.get(graph.target[move])) {
        earned = earned.plus(problem.gains.signed(problem.process.moves().at(move)));
      }
    }
    return earned;
  }

  /**
   * The values, with slopes that cover those of all equally good policies. Such a policy's slope
   * differs from this one's by the total of the slopes of its choices' advantages.
   */
  private Real[] withSlopesOfTies(Subprocess part, RealIteration iteration, PolicySolver solver) {
    Real[] values = iteration.values();
    double[] slopes = iteration.slopesOfTies();
    if (Bounds.allZero(slopes)) {
      return values;
    }
    hasKink |= iteration.hasKink();
    Arrays.setAll(slopes, choice -> iteration.isTied(choice) ? slopes[choice] : FORBIDDEN);
    double[] none = new double[slopes.length];
    var search =
        new PolicyIteration(part, iteration.policy().clone(), PolicyIteration.Form.TOTAL, solver);
    double[] padding = new double[part.size];
    double[] spread =
        search.optimise(slopes, none)
            ? Certificate.find(part, slopes, padding, Double.MAX_VALUE, search)
            : null;
    for (int node = 0; node < part.size; node++) {
      values[node] =
          NumberKind.widenSlope(
              values[node], spread == null ? Double.POSITIVE_INFINITY : spread[node]);
    }
    return values;
  }
}
