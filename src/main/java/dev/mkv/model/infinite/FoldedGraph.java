package dev.mkv.model.infinite;

import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.TargetSupport;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A finite graph that has an edge wherever a chain on levels may have a move. Beyond a cut, the
 * states of one phase whose levels differ by multiples of a stride are folded into one node, which
 * is named by the nearest of them. Each path of the chain is a path of this graph, so states that
 * do not reach each other here do not in the chain, and a period here divides the true one.
 */
final class FoldedGraph {
  final LevelWindow window;
  final int stride;
  final ClassStructure structure;

  private final FarPattern pattern;
  private final StateSet states;

  /** The nodes that may lead to a state which the window lacks. */
  private final BitSet leaking = new BitSet();

  FoldedGraph(LevelWindow window, int stride) {
    this.window = window;
    this.stride = stride;
    pattern = window.pattern;
    states = window.chain.stateSet();
    var targets = new IntList();
    int[] start = new int[states.size() + 1];
    var loops = new BitSet();
    for (int node = 0; node < states.size(); node++) {
      Set<Integer> next = isNode(node) ? successors(node) : new TreeSet<>();
      leaking.set(node, next.remove(-1));
      loops.set(node, next.remove(node));
      next.forEach(targets::add);
      start[node + 1] = targets.size();
    }
    structure = window.classesOf(start, targets.toArray(), loops);
  }

  boolean isNode(int state) {
    return window.beyondCut(state) < stride;
  }

  /** Whether a node stands for infinitely many states. */
  boolean isFar(int node) {
    return window.beyondCut(node) >= 0;
  }

  /**
   * Whether the nodes have all the moves, which fails only if the states are those that a start
   * reaches.
   */
  boolean isComplete() {
    return leaking.isEmpty();
  }

  /** The node of a listed state, or -1 if the window lacks it. */
  int nodeOf(int state) {
    return isNode(state) ? state : nodeOf(states.valuation(state));
  }

  /** The node of any state, or -1 if the window lacks it. */
  int nodeOf(long[] state) {
    int phase = pattern.phase(state);
    long[] folded = phase < 0 ? state : folded(pattern.level(state), phase);
    return folded == null ? -1 : Math.max(-1, states.indexOf(folded));
  }

  private long @Nullable [] folded(long level, int phase) {
    FarPattern.Side side = pattern.sideOf(level);
    long beyond = side == null ? -1 : side.direction() * level - window.cut(side);
    return pattern.state(
        side == null || beyond < 0
            ? level
            : side.direction() * (window.cut(side) + beyond % stride),
        phase);
  }

  private Set<Integer> successors(int node) {
    Set<Integer> next = new TreeSet<>();
    FiniteChain listed = window.chain.chain();
    long[] state = states.valuation(node);
    FarPattern.Side side = pattern.sideOf(pattern.level(state));
    boolean stays = listed.time() == TimeKind.DISCRETE && !listed.stays().isZero(node);
    if (side != null && (isFar(node) || pattern.model.hasUnboundedDraws())) {
      int phase = pattern.phase(state);
      for (FarPattern.Jump jump : side.jumpsFrom(phase)) {
        jump.support()
            .bounds(side.direction() * pattern.level(state), isFar(node) ? stride : 0)
            .forEach(levels -> addAll(side.direction(), levels, jump.to(), next));
      }
      stays |= listed.time() == TimeKind.DISCRETE && side.hasVaryingStay(phase);
    } else {
      Optional.ofNullable(window.hiding.get(node)).ifPresent(rare -> addRare(rare, next));
      Moves moves = listed.moves();
      for (int move = moves.start()[node]; move < moves.start()[node + 1]; move++) {
        next.add(nodeOf(moves.target()[move]));
      }
    }
    if (stays) {
      next.add(node);
    }
    return next;
  }

  /**
   * Adds the nodes of some levels, which are counted in a direction. Beyond a cut, one turn of the
   * stride has them all.
   */
  private void addAll(
      int direction, TargetSupport.Progression levels, int phase, Set<Integer> nodes) {
    long turn = stride * levels.step();
    long low = Math.max(levels.low(), Math.min(levels.high(), -window.extent(-direction)) - turn);
    long high = Math.min(levels.high(), Math.max(levels.low(), window.extent(direction)) + turn);
    for (long t = low + Math.floorMod(levels.residue() - low, levels.step());
        t <= high;
        t += levels.step()) {
      long[] state = folded(direction * t, phase);
      if (state != null) {
        nodes.add(Math.max(-1, states.indexOf(state)));
      }
    }
  }

  private void addRare(FarEntries rare, Set<Integer> nodes) {
    if (rare.isComplete()) {
      rare.entries().forEach(entry -> addAll(1, entry.levels(), entry.phase(), nodes));
      return;
    }
    var all =
        new TargetSupport.Progression(-TargetSupport.UNBOUNDED, TargetSupport.UNBOUNDED, 0, 1);
    IntStream.range(0, pattern.phases()).forEach(phase -> addAll(1, all, phase, nodes));
    if (pattern.lacksPhases()) {
      nodes.add(-1);
    }
  }
}
