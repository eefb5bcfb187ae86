package dev.mkv.model.infinite;

import com.google.common.math.LongMath;
import dev.mkv.lang.value.EndlessList;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.DerivedModel;
import dev.mkv.model.Model;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TailMoves;
import dev.mkv.numeric.infinite.TargetSupport;
import dev.mkv.numeric.infinite.Undecided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which moves a chain on levels can make far out. It holds the tails of a {@link LineChain}, with
 * one numbering of the phases for both.
 */
public final class FarPattern {
  /** A description of infinitely many states shows this many of them. */
  private static final int SHOWN = 4;

  /** A far move, with the number of the phase that it leads to. */
  record Jump(int to, TailFunction weight, TargetSupport support) {}

  final Model model;
  final List<Side> sides = new ArrayList<>();
  private final LineChain line;
  private final LevelAxis axis;
  private final List<long[]> phases = new ArrayList<>();
  private final Map<long[], Integer> numbers = new TreeMap<>(Arrays::compare);

  private final Map<Integer, LevelWindow> windows = new HashMap<>();

  private FarPattern(Model model) {
    this.model = model;
    line = FarStates.of(model).levels();
    axis = LevelAxis.of(model.space());
    if (reachableOnly() && model instanceof DerivedModel && line.rules.hasWhere()) {
      throw new Undecided("its states are some of those that another chain's start reaches");
    }
    if (!line.isPartial()) {
      axis.phases().forEach(this::number);
    }
    for (int k = 0; k < line.sides().size(); k++) {
      sides.add(new Side(line.sides().get(k), line.readers.get(k)));
    }
  }

  /** Fails as {@link Undecided} unless the chain can be read as one on levels. */
  public static FarPattern of(Model model) {
    return model.attachment(FarPattern.class, () -> new FarPattern(model));
  }

  /**
   * Whether a chain with an unbounded variable has no condition that could leave it finitely many
   * states.
   */
  public static boolean isSurelyInfinite(Model model) {
    ChainRules rules = RuleBased.rulesOf(model);
    return rules != null && !rules.hasWhere() && !rules.definition.states().reachableOnly();
  }

  private int number(long[] phase) {
    return numbers.computeIfAbsent(
        phase,
        any -> {
          phases.add(phase);
          return phases.size() - 1;
        });
  }

  /** The moves of one tail. */
  final class Side {
    private final ClassifiedTail tail;
    private final Map<Integer, List<Jump>> jumps = new HashMap<>();
    private final BitSet staying = new BitSet();
    private long from;

    private Side(ClassifiedTail tail, TailReader reader) {
      this.tail = tail;
      from = tail.tail().from();
      reader.farPhases().forEach(phase -> jumps.put(number(phase), new ArrayList<>()));
      for (TailMoves.Move move : tail.tail().moves()) {
        var jump =
            new Jump(
                number(reader.phases().get(move.destination())),
                move.weight(),
                new TargetSupport(move.target()));
        List<Jump> row = jumps.get(number(reader.phases().get(move.source())));
        if (row != null) {
          row.add(jump);
        }
      }
      if (model.time() == TimeKind.DISCRETE) {
        jumps.keySet().forEach(this::readStay);
      }
    }

    private void readStay(int phase) {
      TailFunction stay =
          jumpsFrom(phase).stream().map(Jump::weight).reduce(TailFunction.ONE, TailFunction::minus);
      if (stay.constant() == null) {
        staying.set(phase);
        from = Math.max(from, stay.settlesFrom(true));
      }
    }

    ClassifiedTail tail() {
      return tail;
    }

    int direction() {
      return tail.tail().direction();
    }

    /** The distance from 0 at which the tail begins. */
    long from() {
      return from;
    }

    /** The phases that have states all along it. */
    Set<Integer> phases() {
      return jumps.keySet();
    }

    List<Jump> jumpsFrom(int phase) {
      return jumps.getOrDefault(phase, List.of());
    }

    /**
     * Whether the chance of staying in a phase changes with the level, so that no one row shows it.
     */
    boolean hasVaryingStay(int phase) {
      return staying.get(phase);
    }

    private Stream<Jump> allJumps() {
      return jumps.values().stream().flatMap(List::stream);
    }

    /** Whether a jump can lead to a state from t, t + stride and so on. */
    private boolean mayLead(Stream<Jump> among, long t, long stride, long[] state) {
      int phase = phase(state);
      return among
          .filter(jump -> jump.to == phase)
          .flatMap(jump -> jump.support.bounds(t, stride).stream())
          .anyMatch(levels -> levels.holds(direction() * level(state)));
    }
  }

  /** Whether the chain has only the states that its start reaches. */
  boolean reachableOnly() {
    return line.rules.definition.states().reachableOnly();
  }

  /** Whether there may be states in phases that have no number. */
  boolean lacksPhases() {
    return line.isPartial();
  }

  List<long[]> starts() {
    return model.start().orElseThrow().states();
  }

  int phases() {
    return phases.size();
  }

  long level(long[] state) {
    return axis.level(state);
  }

  /** The number of a state's phase, or -1. */
  int phase(long[] state) {
    return numbers.getOrDefault(axis.phase(state), -1);
  }

  /** The state at a level in a phase, or null if there is none. */
  long @Nullable [] state(long level, int phase) {
    long[] state = line.atLevel(phases.get(phase), level);
    return state != null && model.allows(state) ? state : null;
  }

  /** The tail that a level lies on, if any. */
  @Nullable Side sideOf(long level) {
    for (Side side : sides) {
      if (side.direction() * level >= side.from) {
        return side;
      }
    }
    return null;
  }

  /**
   * How far the levels go in a direction: to their end, or to a margin beyond where the tail
   * begins.
   */
  long extent(int direction, long margin) {
    return sides.stream()
        .filter(side -> side.direction() == direction)
        .map(side -> side.from + margin)
        .findFirst()
        .orElse(direction > 0 ? line.greatest : -line.least);
  }

  double countWithin(long margin) {
    return (double) phases() * (double) (extent(1, margin) + extent(-1, margin) + 1);
  }

  /**
   * The states that lie less than a margin beyond where each tail begins, whether a start reaches
   * them or not.
   */
  List<long[]> statesWithin(long margin) {
    if (countWithin(margin) > Truncation.MAX_STATES) {
      throw LineChain.tooWide();
    }
    List<long[]> all = axis.phases();
    List<long[]> states = new ArrayList<>();
    for (long level = -extent(-1, margin - 1); level <= extent(1, margin - 1); level++) {
      for (long[] phase : all) {
        states.add(axis.at(phase, level));
      }
    }
    states.removeIf(state -> !model.allows(state));
    return states;
  }

  /** The window with a margin, which is listed on first use and then kept. */
  LevelWindow window(long margin) {
    if (countWithin(2 * margin) > Truncation.MAX_STATES) {
      throw LineChain.tooWide();
    }
    return windows.computeIfAbsent((int) margin, any -> new LevelWindow(this, (int) margin));
  }

  private Stream<TargetSupport> supports() {
    return sides.stream().flatMap(Side::allJumps).map(Jump::support);
  }

  /** Whether infinitely many states have a move. */
  public boolean movesFarOut() {
    return supports().findAny().isPresent();
  }

  /** A number of levels that is ample for the fixed part of every jump, and for the start. */
  long firstMargin() {
    long farthest =
        reachableOnly()
            ? starts().stream().mapToLong(start -> Math.abs(level(start))).max().orElse(0)
            : 0;
    long longest = supports().mapToLong(support -> Math.abs(support.offset())).max().orElse(0);
    return Math.max(Math.max(32, farthest), 4 * Math.min(longest, Truncation.MAX_STATES));
  }

  /** A positive number that divides every change of level. */
  long unit() {
    return Math.max(1, supports().mapToLong(TargetSupport::unit).reduce(0, LongMath::gcd));
  }

  /** Whether the rules show that one state has no move to another. */
  boolean excludes(long[] from, long[] to) {
    Side side = sideOf(level(from));
    return side != null
        && side.phases().contains(phase(from))
        && !side.mayLead(
            side.jumpsFrom(phase(from)).stream(), side.direction() * level(from), 0, to);
  }

  /** Whether a state may be entered from a margin or more beyond where a tail begins. */
  boolean isEnteredFromBeyond(long margin, long[] state) {
    return sides.stream()
        .anyMatch(side -> side.mayLead(side.allJumps(), side.from + margin, 1, state));
  }

  /**
   * An infinite set of states as a range if it is one, and else by its members nearest to 0.
   *
   * @param members those in a window, which holds two turns of the set's pattern on each tail
   * @param directions those in which the set has no end
   */
  Value describe(List<long[]> members, Set<Integer> directions) {
    long[] levels = members.stream().mapToLong(this::level).sorted().toArray();
    long step = levels[1] - levels[0];
    if (!axis.hasPhases()
        && IntStream.range(1, levels.length).allMatch(k -> levels[k] - levels[k - 1] == step)) {
      boolean falls = !directions.contains(1);
      boolean both = directions.size() == 2;
      boolean backwards = axis.range().step() < 0;
      long anchor = falls ? levels[levels.length - 1] : levels[0];
      return Value.of(
          IntRange.endless(
              anchor,
              backwards ? -step : step,
              both || falls != backwards,
              both || falls == backwards));
    }
    var text =
        new StringJoiner(
            ", ",
            directions.contains(-1) ? "[..., " : "[",
            directions.contains(1) ? ", ...]" : "]");
    members.stream()
        .sorted(Comparator.comparingLong(state -> Math.abs(level(state))))
        .limit(SHOWN)
        .sorted(Comparator.comparingLong(this::level))
        .forEach(state -> text.add(Notation.of(model.space().state(state))));
    return EndlessList.ofStates(text.toString());
  }
}
