package dev.mkv.model.infinite;

import dev.mkv.lang.value.EndlessList;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The communicating classes of a chain on levels. The {@link LevelWindow} and the {@link
 * ShiftGraph} have only true moves, and the {@link FoldedGraph} has all that there may be. A fact
 * is proved when they agree on it.
 */
public final class LevelClasses {
  private static final int WIDENINGS = 3;
  private static final int MULTIPLES = 12;

  /** A search gives up once its graphs have had so many nodes and moves in all. */
  private static final double MAX_WORK = 1e6;

  /** What a strong component of the folded graph is proved to be. */
  public enum Form {
    /** One class with finitely many states. */
    FINITE,
    /** One class with infinitely many states. */
    INFINITE,
    /** Infinitely many classes, each of which lies within one level. */
    REPEATED,
    UNPROVED
  }

  private final FoldedGraph graph;
  private final LevelWindow window;
  private final FarPattern pattern;
  private final Function<FarPattern.Side, ShiftGraph> shifts;
  private final List<Component> components = new ArrayList<>();

  private LevelClasses(
      LevelWindow window, int stride, Function<FarPattern.Side, ShiftGraph> shifts) {
    this.window = window;
    this.shifts = shifts;
    pattern = window.pattern;
    graph = new FoldedGraph(window, stride);
    for (int k = 0; k < graph.structure.classCount(); k++) {
      if (graph.isNode(graph.structure.firstState(k))) {
        components.add(new Component(k));
      }
    }
  }

  /** Tries ever wider windows and longer strides, until the graphs prove what is wanted. */
  public static Optional<LevelClasses> search(Model model, Predicate<LevelClasses> proves) {
    FarPattern pattern = FarPattern.of(model);
    long margin = pattern.firstMargin();
    double work = 0;
    for (int round = 0; round < WIDENINGS && work < MAX_WORK / 4; round++, margin *= 4) {
      LevelWindow window = pattern.window(margin);
      Map<Integer, ShiftGraph> shifts = new HashMap<>();
      for (int stride : strides(window)) {
        var classes =
            new LevelClasses(
                window,
                stride,
                side ->
                    shifts.computeIfAbsent(side.direction(), any -> new ShiftGraph(window, side)));
        if (classes.graph.isComplete() && proves.test(classes)) {
          return Optional.of(classes);
        }
        work += (double) window.chain.size() + window.chain.chain().moves().count();
        if (work > MAX_WORK) {
          break;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Small multiples of what divides all jumps, and those times the periods that the window shows.
   */
  private static Set<Integer> strides(LevelWindow window) {
    long period = 1;
    for (int k = 0;
        window.chain.chain().time() == TimeKind.DISCRETE && k < window.structure().classCount();
        k++) {
      period = Math.max(period, window.structure().period(k).orElse(1));
    }
    Set<Integer> strides = new LinkedHashSet<>();
    for (int multiple = 1; multiple <= MULTIPLES; multiple++) {
      long stride = window.pattern.unit() * multiple;
      LongStream.of(stride, stride * period)
          .filter(each -> each <= window.margin / 2)
          .forEach(each -> strides.add((int) each));
    }
    return strides;
  }

  /** The strong components of the folded graph, in the order of their first states. */
  public List<Component> components() {
    return components;
  }

  /** Whether a valuation is a state, once the classes {@link #areProved}. */
  boolean holds(long[] state) {
    return graph.nodeOf(state) >= 0;
  }

  /** The listing that holds the finite classes. */
  public ListedChain listing() {
    return window.chain;
  }

  /** Whether every component is proved to be a class, or a run of like classes. */
  public boolean areProved() {
    return components.stream().allMatch(each -> each.form() != Form.UNPROVED);
  }

  /** A strong component of the folded graph. */
  public final class Component {
    private final int index;
    private final int[] nodes;
    private @Nullable Form form;

    private Component(int index) {
      this.index = index;
      nodes = graph.structure.states(index);
    }

    private IntStream farNodes() {
      return Arrays.stream(nodes).filter(graph::isFar);
    }

    private FarPattern.Side sideOf(int node) {
      return Objects.requireNonNull(
          pattern.sideOf(pattern.level(window.chain.stateSet().valuation(node))));
    }

    /** The index in the {@link #listing} of the class of its first state. */
    public int listedClass() {
      return window.structure().classOf(nodes[0]);
    }

    public Form form() {
      if (form == null) {
        form =
            isRepeated()
                ? Form.REPEATED
                : !isOneClass()
                    ? Form.UNPROVED
                    : farNodes().findAny().isPresent() ? Form.INFINITE : Form.FINITE;
      }
      return form;
    }

    private boolean isOneClass() {
      return Arrays.stream(nodes)
              .allMatch(node -> window.structure().classOf(node) == listedClass())
          && farNodes().allMatch(node -> shifts.apply(sideOf(node)).ties(node, graph.stride))
          && (isClosed() || Arrays.stream(nodes).anyMatch(this::leaves));
    }

    private boolean leaves(int state) {
      Moves moves = window.chain.chain().moves();
      return IntStream.range(moves.start()[state], moves.start()[state + 1])
          .anyMatch(move -> graph.structure.classOf(graph.nodeOf(moves.target()[move])) != index);
    }

    /** Whether no move can leave it. If it is proved to be one class, the converse holds too. */
    public boolean isClosed() {
      return graph.structure.closed(index);
    }

    private Set<Integer> phases() {
      return Arrays.stream(nodes).mapToObj(this::phaseOf).collect(Collectors.toSet());
    }

    /** The jumps between its phases, if all its nodes are far out on one side. */
    private List<FarPattern.Jump> ownJumps() {
      Set<Integer> phases = phases();
      return phases.stream()
          .flatMap(phase -> sideOf(nodes[0]).jumpsFrom(phase).stream())
          .filter(jump -> phases.contains(jump.to()))
          .toList();
    }

    /**
     * Whether it lies far out and its level can change in only one direction, so that no cycle
     * spans two levels.
     */
    private boolean isRepeated() {
      if (pattern.reachableOnly()
          || !Arrays.stream(nodes)
              .allMatch(
                  node ->
                      graph.isFar(node)
                          && sideOf(node).direction() == sideOf(nodes[0]).direction())) {
        return false;
      }
      long cut = window.cut(sideOf(nodes[0]));
      List<FarPattern.Jump> jumps = ownJumps();
      return IntStream.of(-1, 1)
          .anyMatch(sign -> jumps.stream().allMatch(jump -> jump.support().neverGoes(sign, cut)));
    }

    /** The listed classes that stand for its own: one, unless it is {@link Form#REPEATED}. */
    public IntStream listedClasses() {
      return Arrays.stream(nodes).map(window.structure()::classOf).distinct();
    }

    /**
     * Whether the {@link #listedClasses} are proved to have the periods, and the ways out, of the
     * true ones.
     */
    public boolean hasListedPeriods() {
      if (form() != Form.REPEATED) {
        return form() != Form.UNPROVED
            && graph.structure.period(index).equals(window.structure().period(listedClass()));
      }
      // A jump that never stays at its level lies on no cycle, and is a way out at every level.
      long cut = window.cut(sideOf(nodes[0]));
      return ownJumps().stream()
              .map(FarPattern.Jump::support)
              .allMatch(jump -> jump.fixedShift().isPresent() || jump.neverStays(cut))
          || (phases().size() == 1
              && listedClasses().allMatch(each -> window.structure().period(each).orElse(0) == 1));
    }

    /** The kind of an infinite closed class, by the tails that it runs along. */
    public RecurrenceClass kindFarOut() {
      List<FarPattern.Side> sides = farNodes().mapToObj(this::sideOf).distinct().toList();
      RecurrenceClass kind = RecurrenceClass.POSITIVE;
      for (FarPattern.Side side : sides) {
        // A tail has the class of its worst phases, which may belong to another component.
        RecurrenceClass own = side.tail().kind();
        long phases =
            farNodes()
                .filter(node -> sideOf(node).equals(side))
                .map(this::phaseOf)
                .distinct()
                .count();
        own =
            own == RecurrenceClass.POSITIVE || phases == side.phases().size()
                ? own
                : RecurrenceClass.UNKNOWN;
        kind = own.compareTo(kind) > 0 ? own : kind;
      }
      return kind == RecurrenceClass.POSITIVE
              && !ClassifiedTail.returnTogether(Lists.mapped(sides, FarPattern.Side::tail))
          ? RecurrenceClass.RETURNS
          : kind;
    }

    private int phaseOf(int node) {
      return pattern.phase(window.chain.stateSet().valuation(node));
    }

    /** The states of an infinite class, as a list that can be shown. */
    public Value states() {
      return components.size() == 1 && pattern.phases() > 1
          ? EndlessList.ofStates("all states")
          : describe(nodes);
    }

    /** The cyclic sets of an infinite class that {@link #hasListedPeriods}. */
    public List<Value> cyclicSets() {
      List<int[]> sets = graph.structure.cyclicClasses(index);
      return sets.size() == 1 ? List.of(states()) : Lists.mapped(sets, this::describe);
    }

    private Value describe(int[] some) {
      var wanted = new BitSet();
      Arrays.stream(some).forEach(wanted::set);
      int[] members =
          IntStream.range(0, window.chain.size())
              .filter(
                  state ->
                      window.isInner(state)
                          && graph.nodeOf(state) >= 0
                          && wanted.get(graph.nodeOf(state)))
              .toArray();
      Set<Integer> directions =
          Arrays.stream(some)
              .filter(graph::isFar)
              .mapToObj(node -> sideOf(node).direction())
              .collect(Collectors.toSet());
      return directions.isEmpty()
          ? window.chain.states(members)
          : pattern.describe(
              Lists.lazy(members.length, k -> window.chain.stateSet().valuation(members[k])),
              directions);
    }
  }
}
