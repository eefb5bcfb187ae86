package dev.mkv.model.rules;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;

/** The moves of one {@link JointCommand} from one state, as the product of its parts' own. */
final class JointMoves {
  private final JointCommand command;
  private final long[] source;
  private final @Nullable UniformRandomProvider random;
  private final boolean merges;
  private List<LabelledMove> moves;
  private int choices = 1;

  /**
   * With {@code random}, it keeps only the stay and one drawn move, which has the others' weight.
   * If it {@code merges}, it adds up the moves that have the same target and events.
   */
  JointMoves(
      JointCommand command, long[] source, @Nullable UniformRandomProvider random, boolean merges) {
    this.random = random;
    this.merges = merges;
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

  /** Fails at once if the product of some parts' moves is sure to be too long. */
  void requireListable(List<List<LabelledMove>> parts) {
    double size = 1;
    for (int k = 0; k < parts.size(); k++) {
      size *= command.parts().get(k).copies() == null ? parts.get(k).size() : 1;
    }
    if (random == null && !merges && size > JointCommand.MAX_MOVES) {
      throw tooMany();
    }
  }

  private ScriptError tooMany() {
    return new ScriptError(
        command.span(),
        "the parts can move together in more than "
            + Words.count(JointCommand.MAX_MOVES, "way")
            + ", too many to list",
        "ask with `estimate`, or use fewer parts");
  }

  /** Takes in the moves of one more part, which come from this many enabled commands. */
  void join(List<LabelledMove> part, int partChoices) {
    if ((double) moves.size() * part.size() > JointCommand.MAX_MOVES
        || (double) choices * partChoices > JointCommand.MAX_MOVES) {
      throw tooMany();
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
    moves = random != null ? drawn(product, random) : merges ? merged(product) : product;
    choices = random != null || merges ? 1 : choices * partChoices;
  }

  /**
   * Takes in some alike parts, each of which makes one of these moves. They count as one choice.
   */
  void joinCopies(List<LabelledMove> own, int copies) {
    if (copies == 0 || own.isEmpty()) {
      moves = copies == 0 ? moves : List.of();
      return;
    }
    if (random != null) {
      List<LabelledMove> each =
          Lists.mapped(own, move -> new LabelledMove(move.target(), move.weight(), 0, List.of()));
      for (int k = 0; k < copies; k++) {
        join(each, 1);
      }
      return;
    }
    var changes = new DistributionBuilder();
    own.forEach(move -> changes.add(Multinomial.added(move.target(), source, -1), move.weight()));
    SparseDistribution sums;
    try {
      sums = Multinomial.of(changes.build(), copies);
    } catch (Failure failure) {
      throw new ScriptError(command.span(), failure);
    }
    join(
        List.copyOf(
            Lists.lazy(
                sums.size(),
                k ->
                    new LabelledMove(
                        Multinomial.added(source, sums.states().get(k), 1),
                        sums.weights().get(k),
                        0,
                        List.of()))),
        1);
  }

  /** Those moves of a part that agree with a target in every cell that the part can change. */
  static List<LabelledMove> aimed(List<LabelledMove> own, long[] source, long[] target) {
    long[] wanted = source.clone();
    for (LabelledMove move : own) {
      Arrays.setAll(
          wanted, cell -> move.target()[cell] == source[cell] ? wanted[cell] : target[cell]);
    }
    return own.stream().filter(move -> Arrays.equals(move.target(), wanted)).toList();
  }

  /** The total weight of some moves, by their target and then by their events in some order. */
  private static Map<long[], Map<List<Command.Event>, Real>> byTarget(
      List<LabelledMove> all, UnaryOperator<List<Command.Event>> order) {
    Map<long[], Map<List<Command.Event>, Real>> byTarget = new TreeMap<>(Arrays::compare);
    for (LabelledMove move : all) {
      byTarget
          .computeIfAbsent(move.target(), any -> new LinkedHashMap<>())
          .merge(order.apply(move.events()), move.weight(), Real::plus);
    }
    return byTarget;
  }

  private static List<LabelledMove> merged(List<LabelledMove> all) {
    List<LabelledMove> sums = new ArrayList<>();
    byTarget(
            all,
            events -> events.stream().sorted(Comparator.comparing(Command.Event::name)).toList())
        .forEach(
            (target, ways) ->
                ways.forEach(
                    (events, weight) -> sums.add(new LabelledMove(target, weight, 0, events))));
    return sums;
  }

  private List<LabelledMove> drawn(List<LabelledMove> all, UniformRandomProvider draws) {
    List<LabelledMove> kept = new ArrayList<>();
    for (boolean stays : List.of(true, false)) {
      List<LabelledMove> alike =
          all.stream().filter(move -> Arrays.equals(move.target(), source) == stays).toList();
      if (!alike.isEmpty()) {
        Real total = Reals.sum(Lists.mapped(alike, LabelledMove::weight));
        double left = draws.nextDouble() * total.plain().value();
        int k = 0;
        for (; k + 1 < alike.size() && left >= alike.get(k).weight().plain().value(); k++) {
          left -= alike.get(k).weight().plain().value();
        }
        kept.add(new LabelledMove(alike.get(k).target(), total, 0, alike.get(k).events()));
      }
    }
    return kept;
  }

  /**
   * The moves of a part's step as one choice. Those with the same target and events are merged, and
   * the weights are scaled to agree with the part's completed row.
   */
  static List<LabelledMove> ofStep(List<LabelledMove> written, ExactRow row, long[] source) {
    Map<long[], Map<List<Command.Event>, Real>> byTarget = byTarget(written, events -> events);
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
                          target,
                          asWritten
                              ? own
                              : ways.size() == 1 ? weight : own.dividedBy(sum).times(weight),
                          0,
                          events)));
        });
    return moves;
  }
}
