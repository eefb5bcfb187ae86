package dev.mkv.engine.series;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.FarFormula;
import dev.mkv.model.infinite.SkipFreeChain;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.analysis.ExpectedReward;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.DrawnTarget;
import dev.mkv.numeric.infinite.Excursions;
import dev.mkv.numeric.infinite.SmallChain;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TailValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The finite chain that is left when each excursion beyond an edge is replaced by one node. Such a
 * node is left at rate 1, toward where the excursion ends, and earns what the excursion does. So
 * chances of arrival and mean totals are those of the whole chain.
 *
 * <p>It runs in continuous time. A discrete chain's probabilities serve as rates, which changes no
 * mean. It holds only what its starts reach before a stop.
 */
final class CensoredChain {
  private static final int MAX_NODES = 1 << 17;
  private static final int MAX_AUGMENTED_NODES = 1 << 13;

  /** Exact rows with an endless law are dense formulas, so few of them are listed. */
  private static final int MAX_EXACT_DRAWS = 40;

  private final SkipFreeChain line;
  private final Scope scope;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Value, Integer> numbers = new HashMap<>();
  private final List<SortedMap<Integer, Real>> rows = new ArrayList<>();
  private final BitSet stops = new BitSet();
  private final SmallChain small;
  private final InitialLaw start;
  private int escaped = -1;
  private int draws;

  /**
   * A state before the edges, an excursion, or with neither the end of a path that has escaped.
   *
   * @param state the state, or where the excursion begins if that is not drawn
   */
  private record Node(long @Nullable [] state, @Nullable Outing outing) {}

  /** An excursion, and the tail that it lies on. */
  private record Outing(SkipFreeChain.Side side, Excursions.Entrance entrance) {}

  /**
   * What a question needs of a censored chain.
   *
   * @param stops the indicators of the sets at which the chain is stopped
   * @param rewards the functions that will be summed
   * @param escaping whether unknowns are assumed to make a tail transient, if they can
   */
  record Scope(List<StateReward> stops, List<StateReward> rewards, boolean escaping) {
    /** The last t of a side at which the rules or the question have no formula. */
    long edge(SkipFreeChain.Side side) {
      return Stream.concat(stops.stream(), rewards.stream())
              .mapToLong(each -> each.far().apply(side).from())
              .reduce(side.from(), Math::max)
          - 1;
    }

    boolean isPolynomial(SkipFreeChain.Side side) {
      return rewards.stream().allMatch(each -> each.far().apply(side).isPolynomial());
    }
  }

  private final Map<Integer, Long> edges = new HashMap<>();

  /** If {@code leaving}, the chain makes its first move even from a stop, as for a return. */
  CensoredChain(SkipFreeChain line, Scope scope, SparseDistribution from, boolean leaving) {
    this.line = line;
    this.scope = scope;
    line.sides().forEach(side -> edges.put(side.direction(), scope.edge(side)));
    SortedMap<Integer, Real> masses = new TreeMap<>();
    for (int k = 0; k < from.size(); k++) {
      long[] state = from.states().get(k);
      masses.put(
          leaving ? add(new Node(state, null), false) : number(state), from.weights().get(k));
    }
    start =
        new InitialLaw(
            masses.keySet().stream().mapToInt(Integer::intValue).toArray(),
            Lists.mapped(List.copyOf(masses.values()), line.model().workspace.numbers()::lifted));
    while (rows.size() < nodes.size()) {
      line.model().workspace.settings().monitor().progress("listing the near states", Double.NaN);
      rows.add(row(rows.size(), leaving && rows.size() < from.size()));
    }
    small = new SmallChain(rows, this::name, line.sums());
  }

  private String name(int node) {
    long[] state = nodes.get(node).state;
    return state == null ? "far out" : Notation.of(line.model().space().state(state));
  }

  private long edge(SkipFreeChain.Side side) {
    return Objects.requireNonNull(edges.get(side.direction()));
  }

  /** Whether it can also sum another function. */
  boolean covers(StateReward reward) {
    return line.sides().stream()
        .allMatch(
            side -> {
              FarFormula formula = reward.far().apply(side);
              return formula.from() <= edge(side) + 1
                  && (formula.isPolynomial() || !scope.isPolynomial(side));
            });
  }

  /** The most nodes that are listed for a chain. */
  static int maxNodes(SkipFreeChain line) {
    return line.model().workspace.isAugmented() ? MAX_AUGMENTED_NODES : MAX_NODES;
  }

  static Undecided tooWide(SkipFreeChain line) {
    return new Undecided(
        "its rules or this question span more than "
            + Words.count(maxNodes(line), "state")
            + ", too many to list");
  }

  private int add(Node node, boolean stopped) {
    if (nodes.size() >= maxNodes(line)) {
      throw tooWide(line);
    }
    stops.set(nodes.size(), stopped);
    nodes.add(node);
    return nodes.size() - 1;
  }

  private int number(long[] state) {
    return numbers.computeIfAbsent(
        line.model().space().state(state),
        any -> {
          Outing outing = null;
          for (SkipFreeChain.Side side : line.sides()) {
            if (side.direction() * line.level(state) > edge(side)) {
              outing = new Outing(side, Excursions.Entrance.at(line.place(state, side)));
            }
          }
          var node = new Node(state, outing);
          return add(node, isStop(node));
        });
  }

  private boolean isStop(Node node) {
    return scope.stops.stream().anyMatch(stop -> isIn(stop, node));
  }

  private static boolean isIn(StateReward set, Node node) {
    Outing outing = node.outing;
    if (outing == null) {
      return node.state != null && !set.near().apply(node.state).isZero();
    }
    FarFormula far = set.far().apply(outing.side);
    boolean inside = !far.byPhase().get(outing.entrance.phase()).isZero();
    if (!inside && !far.isZero()) {
      throw new Undecided("far out, it is stopped in some phases and not in others");
    }
    return inside;
  }

  private Excursions excursions(Outing outing) {
    SkipFreeChain.Side side = outing.side;
    return side.tail(outing.entrance.phase())
        .excursions(edge(side), line.sums(), scope.isPolynomial(side), scope.escaping);
  }

  private SortedMap<Integer, Real> row(int number, boolean first) {
    Node node = nodes.get(number);
    SortedMap<Integer, Real> row = new TreeMap<>();
    if (stops.get(number)) {
      return row;
    }
    if (node.outing != null) {
      addEnding(node.outing, row);
    } else if (node.state != null) {
      for (SkipFreeChain.Jump jump : line.row(node.state, first)) {
        addJump(jump, row);
      }
      if (first && line.model().time() == TimeKind.CONTINUOUS) {
        row.remove(numbers.getOrDefault(line.model().space().state(node.state), -1));
      }
    }
    row.remove(number);
    row.values().removeIf(Real::isZero);
    return row;
  }

  private void addEnding(Outing outing, SortedMap<Integer, Real> row) {
    Excursions.Ending ending = excursions(outing).ending(outing.entrance);
    ending
        .returns()
        .forEach((place, chance) -> row.put(number(line.state(place, outing.side)), chance));
    if (!ending.escape().isZero()) {
      escaped = escaped < 0 ? add(new Node(null, null), false) : escaped;
      row.put(escaped, ending.escape());
    }
  }

  private void addJump(SkipFreeChain.Jump jump, SortedMap<Integer, Real> row) {
    TailValue level = jump.drawn();
    if (level == null) {
      row.merge(number(jump.state()), jump.weight(), Real::plus);
      return;
    }
    if (line.model().workspace.numbers().isExact() && ++draws > MAX_EXACT_DRAWS) {
      throw new Undecided("an endless law would have to be followed from too many states");
    }
    SkipFreeChain.Side side = line.sideOf(level);
    TailValue target = level.times(TailValue.of(TailFunction.of(side.direction())));
    long floor = target.floor() == null ? Long.MIN_VALUE : Reals.floor(target.floor());
    if (floor > edge(side) || target.ceiling() != null) {
      throw new Undecided("a `min` or `max` depends on a draw from an endless law");
    }
    Excursions.Entrance entrance =
        DrawnTarget.split(target, line.place(jump.state(), side).phase(), edge(side), line.sums());
    entrance
        .inside()
        .forEach(
            (t, chance) -> {
              long[] state = line.atLevel(jump.state(), side.direction() * Math.max(t, floor));
              row.merge(number(state), jump.weight().times(chance), Real::plus);
            });
    var beyond = new Node(null, new Outing(side, entrance));
    row.put(add(beyond, isStop(beyond)), jump.weight().times(entrance.chance()));
  }

  private BitSet nodesIn(StateReward set) {
    var inside = new BitSet();
    stops.stream().filter(node -> isIn(set, nodes.get(node))).forEach(inside::set);
    return inside;
  }

  /** The chance of being stopped in one of the sets of stops. */
  Real reach(StateReward target) {
    return small.analysis().reach(start, nodesIn(target), new BitSet());
  }

  /** The nodes that lie in closed classes. */
  private BitSet recurrent() {
    return BitSets.complement(
        BitSets.of(small.analysis().structure().transientStates()), nodes.size());
  }

  /** The nodes from which no stop can be reached, and which are never left for good. */
  private BitSet traps() {
    BitSet traps = recurrent();
    traps.andNot(stops);
    return traps;
  }

  boolean surelyStops() {
    return traps().isEmpty();
  }

  /** The chance of never being stopped. */
  Real never() {
    return small.analysis().reach(start, traps(), new BitSet());
  }

  /** What some nodes earn: a state in a step or a unit of time, and an excursion in all. */
  private Real[] rewards(
      BitSet wanted,
      IntFunction<Real> atState,
      Function<Outing, Function<Excursions.Entrance, Real>> onSide) {
    Map<Excursions, Function<Excursions.Entrance, Real>> bySide = new HashMap<>();
    Real[] rewards = Vectors.zeros(nodes.size());
    for (int k = wanted.nextSetBit(0); k >= 0; k = wanted.nextSetBit(k + 1)) {
      Outing outing = nodes.get(k).outing;
      if (outing != null) {
        rewards[k] =
            bySide
                .computeIfAbsent(excursions(outing), any -> onSide.apply(outing))
                .apply(outing.entrance);
      } else if (k != escaped) {
        rewards[k] = atState.apply(k);
      }
    }
    return rewards;
  }

  private Real[] rewards(BitSet wanted, StateReward reward) {
    return rewards(
        wanted,
        node -> reward.near().apply(Objects.requireNonNull(nodes.get(node).state)),
        outing -> excursions(outing).earnings(reward.far().apply(outing.side).byPhase()));
  }

  private BitSet running() {
    return BitSets.complement(stops, nodes.size());
  }

  /** The infinity that some rewards add up to, if one of them is infinite. It takes those out. */
  private static Optional<Real> takeInfinite(Real[] rewards) {
    Real found = null;
    for (int node = 0; node < rewards.length; node++) {
      if (rewards[node].isInfinite()) {
        found = found == null ? rewards[node] : sumOfInfinities(found, rewards[node]);
        rewards[node] = Rational.ZERO;
      }
    }
    return Optional.ofNullable(found);
  }

  private static Real sumOfInfinities(Real first, Real second) {
    if (first.signum() != second.signum()) {
      throw new Failure(
          "this has no value: its positive and its negative part are both infinite",
          "ask about one of the two, as with `max(X, 0)`, or about `abs(X)`");
    }
    return first;
  }

  private Real total(Real[] rewards) {
    Optional<Real> infinite = takeInfinite(rewards);
    if (infinite.isPresent() && surelyStops()) {
      return infinite.get();
    }
    Real rest = small.total(node -> rewards[node], stops).forever(start);
    return infinite.map(own -> rest.isInfinite() ? sumOfInfinities(own, rest) : own).orElse(rest);
  }

  /** The mean total of a reward before the chain is stopped. */
  Real total(StateReward reward) {
    return total(rewards(running(), reward));
  }

  /** The mean square of the time to a stop, whose mean must be finite. */
  Real meanSquare() {
    Real[] times = rewards(running(), StateReward.ONE);
    ExpectedReward toCome = small.total(node -> times[node], stops);
    IntFunction<Real> mean = node -> toCome.forever(InitialLaw.at(node));
    boolean discrete = line.model().time() == TimeKind.DISCRETE;
    return total(
        rewards(
            running(),
            node -> mean.apply(node).times(Real.of(2)).minus(Real.of(discrete ? 1 : 0)),
            outing ->
                excursions(outing)
                    .squares(
                        place -> mean.apply(number(line.state(place, outing.side))), discrete)));
  }

  /** Whether some path goes ever farther out. */
  boolean mayEscape() {
    return escaped >= 0;
  }

  boolean hasOneClosedClass() {
    return small.analysis().structure().closedClasses().length == 1;
  }

  /**
   * The long-run rate of a reward in the one closed class, up to a factor that is the same for all
   * rewards.
   */
  Real rate(StateReward reward) {
    return rate(rewards(recurrent(), reward));
  }

  /** The {@link #rate} of a positive number to the power of the level. */
  Real rateOfPowers(Real base) {
    return rate(
        rewards(
            recurrent(),
            node -> Reals.power(base, line.level(Objects.requireNonNull(nodes.get(node).state))),
            outing -> excursions(outing).powers(Reals.power(base, outing.side.direction()))));
  }

  private Real rate(Real[] rewards) {
    return takeInfinite(rewards)
        .orElseGet(() -> small.analysis().stationary().expect(small.vector(node -> rewards[node])));
  }

  /** The states before the edges that lie in a closed class. */
  List<long[]> recurrentStates() {
    return recurrent().stream()
        .mapToObj(nodes::get)
        .filter(node -> node.outing == null)
        .map(Node::state)
        .filter(Objects::nonNull)
        .toList();
  }

  /**
   * The stationary weight of one of the {@link #recurrentStates}, on the scale of {@link #rate}.
   */
  Real weight(long[] state) {
    return small.analysis().stationary().probability(number(state));
  }

  /** The closed classes. Fails as {@link Undecided} if one has infinitely many states. */
  List<List<long[]>> finiteClasses() {
    ClassStructure structure = small.analysis().structure();
    List<List<long[]>> classes = new ArrayList<>();
    for (int closed : structure.closedClasses()) {
      List<Node> members = Arrays.stream(structure.states(closed)).mapToObj(nodes::get).toList();
      if (members.stream().anyMatch(node -> node.outing != null)) {
        throw new Undecided("not every state leads to a finite closed class");
      }
      if (structure.firstState(closed) != escaped) {
        classes.add(members.stream().map(Node::state).toList());
      }
    }
    return classes;
  }

  /** The state at which a set is entered from outside, if there is just one. */
  Optional<long[]> onlyEntrance(StateReward set) {
    int[] entrances =
        IntStream.range(0, nodes.size())
            .filter(node -> !isIn(set, nodes.get(node)))
            .flatMap(node -> rows.get(node).keySet().stream().mapToInt(Integer::intValue))
            .filter(node -> isIn(set, nodes.get(node)))
            .distinct()
            .toArray();
    return entrances.length == 1
        ? Optional.ofNullable(nodes.get(entrances[0]).state)
        : Optional.empty();
  }

  /** The chain from all its states, or from its start if it has only those that this reaches. */
  static CensoredChain whole(SkipFreeChain line, Scope scope) {
    Model model = line.model();
    if (model.reachableOnly()) {
      return new CensoredChain(line, scope, model.start().orElseThrow(), false);
    }
    List<long[]> states =
        line.statesWithin(side -> scope.edge(side) + 1, maxNodes(line))
            .orElseThrow(() -> tooWide(line));
    List<Real> equal = Collections.nCopies(states.size(), Rational.of(1, states.size()));
    return new CensoredChain(line, scope, new SparseDistribution(states, equal), false);
  }
}
