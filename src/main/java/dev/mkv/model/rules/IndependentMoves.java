package dev.mkv.model.rules;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Bounds from below the number of states that a start reaches, without finding them. The commands
 * that read and change just one variable can move it whatever the others are. So the start reaches
 * every combination of the values to which such commands lead each variable.
 */
public final class IndependentMoves {
  /** The search of one variable's values ends at about this many. */
  private static final int MAX_VALUES = 1000;

  private IndependentMoves() {}

  /** The bound, which is no longer raised once it is above {@code enough}. */
  public static double leastReached(ChainRules rules, long[] start, double enough) {
    if (rules.isDiscrete() || !rules.commands.absorbing().equals(Term.FALSE)) {
      return 1;
    }
    double least = 1;
    for (List<Command> commands : byVariable(rules).values()) {
      least *= least > enough ? 1 : valuesReached(rules, commands, start);
    }
    return least;
  }

  /** The commands that concern one variable only, by that variable. */
  private static Map<Variable, List<Command>> byVariable(ChainRules rules) {
    List<Variable> variables = Lists.mapped(rules.space.axes(), StateSpace.Axis::variable);
    Set<Variable> ofState = new HashSet<>(variables);
    Map<Variable, List<Command>> own = new LinkedHashMap<>();
    for (Command command : rules.commands.general()) {
      Set<Variable> used = new HashSet<>();
      command.terms().forEach(term -> used.addAll(Terms.free(term)));
      used.retainAll(ofState);
      for (Command.Branch branch : command.branches()) {
        branch.updates().forEach(update -> used.add(variables.get(update.variable())));
      }
      if (used.size() == 1) {
        own.computeIfAbsent(used.iterator().next(), any -> new ArrayList<>()).add(command);
      }
    }
    return own;
  }

  private static int valuesReached(ChainRules rules, List<Command> commands, long[] start) {
    List<long[]> queue = new ArrayList<>(List.of(start));
    Set<long[]> found = new TreeSet<>(Arrays::compare);
    found.add(start);
    for (int next = 0; next < queue.size() && queue.size() < MAX_VALUES; next++) {
      for (LabelledMove move : new RowReader(rules, queue.get(next), 0).movesBy(commands)) {
        if (found.add(move.target())) {
          queue.add(move.target());
        }
      }
    }
    return queue.size();
  }
}
