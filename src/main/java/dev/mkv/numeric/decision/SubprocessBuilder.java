package dev.mkv.numeric.decision;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import java.util.BitSet;
import java.util.function.IntPredicate;

/** Cuts parts out of one process. What it is asked about a part, it knows only of the latest. */
final class SubprocessBuilder {
  /** The moves and the rate of killing, in doubles. */
  final Moves moves;

  final double killing;

  private final StoppingProblem problem;
  private final ChoiceGraph graph;

  /** For each state of the latest part, 1 more than the number of its node, and otherwise 0. */
  private final int[] place;

  private int[] states = {};

  SubprocessBuilder(StoppingProblem problem) {
    this.problem = problem;
    graph = problem.graph;
    moves = problem.process.moves().plain();
    killing = problem.killing.isZero() ? 0 : Math.max(problem.killing.plain().value(), Moves.FAINT);
    place = new int[graph.size];
  }

  /** The states of an end component, each as a node, with the choices that stay in it. */
  Subprocess ofEndComponent(int[] members, BitSet inner) {
    return build(members, EndComponents.none(), inner::get);
  }

  /** The nodes of some open states, which rise and hold whole end components. */
  Subprocess ofOpen(int[] members) {
    return build(members, problem.ends, problem::isWayOn);
  }

  /** The node of the latest part that has this state, or -1. */
  int nodeOf(int state) {
    return place[state] - 1;
  }

  private Subprocess build(int[] members, EndComponents ends, IntPredicate included) {
    for (int state : states) {
      place[state] = 0;
    }
    states = members;
    var choices = new IntList();
    var firsts = new IntList();
    int mostMoves = 0;
    for (int leader : members) {
      if (ends.leader(leader) != leader) {
        continue;
      }
      firsts.add(choices.size());
      graph.report(firsts.size());
      for (int state = leader; state >= 0; state = ends.next(state)) {
        place[state] = firsts.size();
        for (int choice = graph.first[state]; choice < graph.first[state + 1]; choice++) {
          if (included.test(choice)) {
            choices.add(choice);
            mostMoves += graph.start[choice + 1] - graph.start[choice];
          }
        }
      }
      if (ends.states.get(leader) && problem.restAt(leader) != null) {
        choices.add(~leader);
      }
    }
    firsts.add(choices.size());
    var part = new Subprocess(firsts.size() - 1, choices.size(), mostMoves);
    part.error = problem.weightError(moves);
    for (int node = 0; node < part.size; node++) {
      part.first[node + 1] = firsts.get(node + 1);
      for (int choice = part.first[node]; choice < part.first[node + 1]; choice++) {
        part.origin[choice] = choices.get(choice);
        copyRow(part, node, choice);
      }
    }
    return part;
  }

  private void copyRow(Subprocess part, int node, int choice) {
    int origin = part.origin[choice];
    int count = part.start[choice];
    double[] weights = moves.weight();
    double exit = origin < 0 ? 1 : killing;
    double faint = killing == Moves.FAINT ? Moves.FAINT : 0;
    double inside = 0;
    int exits = 0;
    int end = origin < 0 ? 0 : graph.start[origin + 1];
    for (int move = origin < 0 ? 0 : graph.start[origin]; move < end; move++) {
      int next = nodeOf(graph.target[move]);
      if (next < 0) {
        exit += weights[move];
        faint += weights[move] == Moves.FAINT ? Moves.FAINT : 0;
        exits++;
      } else if (next != node) {
        part.target[count] = next;
        part.weight[count++] = weights[move];
        part.hasFaintWeights |= weights[move] == Moves.FAINT;
        inside += weights[move];
      }
    }
    part.start[choice + 1] = count;
    part.exit[choice] = exit;
    part.leaving[choice] = exit + inside > 0 ? exit + inside : 1;
    if (exits > 0 || faint > 0) {
      part.faintExit = Math.max(part.faintExit, faint);
      part.hasFaintWeights |= faint > 0;
      part.error =
          Math.max(
              part.error, Roundoff.compound(problem.weightError(moves), exits * Real.ROUNDOFF));
    }
  }

  /** The latest part with its weights in the problem's own arithmetic. */
  RealSubprocess inReals(Subprocess part) {
    Moves given = problem.process.moves();
    NumberKind arithmetic = problem.arithmetic;
    Real[] weights = new Real[part.moves()];
    Real[] exits = new Real[part.choices()];
    for (int choice = 0, count = 0; choice < exits.length; choice++) {
      int origin = part.origin[choice];
      exits[choice] = arithmetic.kept(origin < 0 ? Rational.ONE : problem.killing);
      int end = origin < 0 ? 0 : graph.start[origin + 1];
      for (int move = origin < 0 ? 0 : graph.start[origin]; move < end; move++) {
        int next = nodeOf(graph.target[move]);
        if (next < 0) {
          exits[choice] = exits[choice].plus(arithmetic.kept(given.at(move)));
        } else if (next != nodeOf(graph.owner[origin])) {
          weights[count++] = arithmetic.kept(given.at(move));
        }
      }
    }
    return new RealSubprocess(part, weights, exits, arithmetic);
  }
}
