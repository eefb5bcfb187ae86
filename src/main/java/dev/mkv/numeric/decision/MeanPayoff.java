package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The best long-run mean inside each maximal end component, which is the same from all its states.
 * The best mean of the whole process is then a matter of choosing the end component to rest in.
 */
final class MeanPayoff {
  private final StoppingProblem problem;
  private final EndComponents ends;
  private final double tolerance;
  private final SubprocessBuilder parts;
  private final PolicySolver solver;

  MeanPayoff(StoppingProblem problem, EndComponents ends, ComputeSettings settings) {
    this.problem = problem;
    this.ends = ends;
    tolerance = settings.tolerance();
    parts = new SubprocessBuilder(problem);
    solver = new PolicySolver(settings);
  }

  /** The problem of ending in the best end components, in which no choice earns on the way. */
  static StoppingProblem reduce(StoppingProblem earning, ComputeSettings settings) {
    ChoiceGraph graph = earning.graph;
    SignedRewards gains = earning.gains;
    StoppingProblem problem = earning.withoutRewards();
    BitSet all = graph.outside(new BitSet());
    EndComponents ends = EndComponents.of(graph, graph.choicesOf(all));
    problem.ends = ends;
    problem.leaveOpen(all, graph.choicesOf(all));

    // Where nothing gains, and losses can be avoided for ever, the mean is exactly 0.
    BitSet earners =
        ends.leadersOf(graph.ownersOf(BitSets.intersection(ends.inner, gains.mayGain)));
    BitSet barren = BitSets.difference(ends.states, ends.ledBy(earners));
    BitSet free = gains.free(ends.inner);
    BitSet idle = graph.ableToStay(barren, new BitSet(), free);
    BitSet zeros = ends.leadersOf(idle);
    BitSet nearIdle = ends.ledBy(zeros);
    if (!idle.isEmpty()) {
      BitSet good = BitSets.intersection(free, graph.confinedTo(idle));
      good.or(
          BitSets.intersection(ends.inner, graph.choicesOf(BitSets.difference(nearIdle, idle))));
      int[] policy = ProperPolicy.firstAmong(graph, good);
      ProperPolicy.steer(graph, policy, good, nearIdle, idle);
      nearIdle.stream().forEach(state -> problem.resting.set(policy[state]));
    }

    var means = new MeanPayoff(earning, ends, settings);
    for (int leader : ends.leadersOf(all).stream().toArray()) {
      problem.rests.put(
          leader,
          zeros.get(leader) ? StoppingProblem.Rest.FREE : means.solve(leader, problem.resting));
    }
    problem.hasKink = earning.hasKink;
    return problem;
  }

  /** The best mean in one end component. It adds a choice for each state to {@code chosen}. */
  StoppingProblem.Rest solve(int leader, BitSet chosen) {
    Subprocess part = parts.ofEndComponent(ends.members(leader), ends.inner);
    double[] values = new double[part.choices()];
    double[] bounds = new double[part.choices()];
    Arrays.setAll(values, choice -> problem.gains.value(part.origin[choice]));
    Arrays.setAll(bounds, choice -> problem.gains.bound(part.origin[choice]));
    var floating = new BestMean(part, new Vector(values, 0, bounds), solver, tolerance);
    floating.solve(problem.arithmetic != NumberKind.EXACT);
    int[] policy = floating.policy();
    Real gain;
    if (problem.arithmetic == NumberKind.FLOATING) {
      gain = floating.gain();
    } else {
      Real[] rewards = new Real[part.choices()];
      Arrays.setAll(
          rewards, choice -> problem.arithmetic.kept(problem.gains.at(part.origin[choice])));
      var iteration = new RealIteration(parts.inReals(part), policy.clone(), solver);
      iteration.optimiseMean(rewards);
      gain = checked(iteration, floating);
      policy = problem.arithmetic == NumberKind.EXACT ? iteration.firstAmongBest() : policy;
    }
    Arrays.stream(policy).forEach(choice -> chosen.set(part.origin[choice]));
    return new StoppingProblem.Rest(gain, floating.size());
  }

  /** The mean of any policy differs from this one's by a mean of the advantages of its choices. */
  private Real checked(RealIteration iteration, BestMean floating) {
    if (problem.arithmetic == NumberKind.EXACT) {
      iteration.requireSettled();
      return iteration.gain();
    }
    problem.hasKink |= iteration.hasKink();
    Real gain = Dual.of(floating.gain(), Dual.slope(iteration.gain()));
    return NumberKind.widenSlope(gain, Vectors.largest(iteration.slopesOfTies()));
  }
}
