package dev.mkv.numeric.decision;

import dev.mkv.numeric.sparse.BitSets;
import java.util.BitSet;

/** Settles on the graph where the best probability of reaching a target is 0 or 1. */
final class ReachReduction {
  private ReachReduction() {}

  static void reduce(StoppingProblem problem, Criterion.Reach reach) {
    ChoiceGraph graph = problem.graph;
    BitSet target = reach.target();
    BitSet going = graph.outside(BitSets.union(target, reach.avoided()));
    BitSet choices = graph.choicesOf(going);
    BitSet zeros;
    if (problem.gains.sign > 0) {
      zeros = graph.outside(graph.leadingTo(target, choices));
      choices.andNot(graph.choicesOf(zeros));
      problem.ends = EndComponents.of(graph, choices);
      problem.ones = graph.surelyLeadingTo(target, choices, problem.ends);
      problem.good.or(BitSets.intersection(choices, graph.confinedTo(problem.ones)));
      problem.routes.add(new StoppingProblem.Route(problem.ones, target));
    } else {
      // A minimum is 0 in every end component, so none is left open.
      zeros = graph.ableToStay(going, BitSets.difference(reach.avoided(), target), choices);
      problem.ones = graph.outside(graph.leadingTo(zeros, choices));
      problem.good.or(BitSets.intersection(choices, graph.confinedTo(zeros)));
    }
    problem.leaveOpen(graph.outside(BitSets.union(zeros, problem.ones)), choices);
  }
}
