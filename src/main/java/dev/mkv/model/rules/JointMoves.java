package dev.mkv.model.rules;

import dev.mkv.base.Words;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.model.ExactRow;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The moves of one {@link JointCommand} from one state, as the product of its parts' own. */
final class JointMoves {
  private final JointCommand command;
  private final long[] source;
  private List<LabelledMove> moves;
  private int choices = 1;

  JointMoves(JointCommand command, long[] source) {
    this.command = command;
    this.source = source;
    moves =
        List.of(
            new LabelledMove(source, Rational.ONE, 0, Stream.ofNullable(command.event()).toList()));
  }

  List<LabelledMove> moves() {
    return moves;
  }

  /** The number of ways to pick an enabled command in each part. */
  int choices() {
    return choices;
  }

  /** Takes in the moves of one more part, which come from this many enabled commands. */
  void join(List<LabelledMove> part, int partChoices) {
    if ((double) moves.size() * part.size() > JointCommand.MAX_MOVES
        || (double) choices * partChoices > JointCommand.MAX_MOVES) {
      throw new ScriptError(
          command.span(),
          "the parts can move together in more than "
              + Words.count(JointCommand.MAX_MOVES, "way")
              + ", too many to list",
          "ask with `estimate`, or use fewer parts");
    }
    List<LabelledMove> product = new ArrayList<>();
    for (LabelledMove first : moves) {
      for (LabelledMove second : part) {
        long[] target = first.target().clone();
        for (int cell = 0; cell < target.length; cell++) {
          target[cell] += second.target()[cell] - source[cell];
        }
        List<Command.Event> events =
            second.events().isEmpty()
                ? first.events()
                : Stream.concat(first.events().stream(), second.events().stream()).toList();
        product.add(
            new LabelledMove(
                target,
                first.weight().times(second.weight()),
                first.choice() * partChoices + second.choice(),
                events));
      }
    }
    moves = product;
    choices *= partChoices;
  }

  /**
   * The moves of a part's step as one choice. Those with the same target and events are merged, and
   * the weights are scaled to agree with the part's completed row.
   */
  static List<LabelledMove> ofStep(List<LabelledMove> written, ExactRow row, long[] source) {
    Map<long[], Map<List<Command.Event>, Real>> byTarget = new TreeMap<>(Arrays::compare);
    for (LabelledMove move : written) {
      byTarget
          .computeIfAbsent(move.target(), any -> new LinkedHashMap<>())
          .merge(move.events(), move.weight(), Real::plus);
    }
    Map<long[], Real> completed = new TreeMap<>(Arrays::compare);
    for (int k = 0; k < row.moves().size(); k++) {
      completed.put(row.moves().states().get(k), row.moves().weights().get(k));
    }
    if (!row.stay().isZero()) {
      completed.put(source, row.stay());
    }
    List<LabelledMove> moves = new ArrayList<>();
    completed.forEach(
        (target, weight) -> {
          Map<List<Command.Event>, Real> ways =
              byTarget.getOrDefault(target, Map.of(List.of(), weight));
          Real sum = Reals.sum(List.copyOf(ways.values()));
          boolean asWritten = sum.equals(weight) || !sum.plain().hasSign();
          ways.forEach(
              (events, own) ->
                  moves.add(
                      new LabelledMove(
                          target, asWritten ? own : own.times(weight).dividedBy(sum), 0, events)));
        });
    return moves;
  }
}
