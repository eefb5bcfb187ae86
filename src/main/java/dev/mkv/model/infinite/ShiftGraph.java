package dev.mkv.model.infinite;

import com.google.common.math.LongMath;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TargetSupport;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The jumps that a chain can make at every far level of one side, as a graph on pairs of a phase
 * and an offset in level. A path of this graph can be followed from any level beyond the cut, so
 * what it shows for one state holds for all the states that are folded with it.
 */
final class ShiftGraph {
  /**
   * A jump with a draw is tried at so many lengths, or so many landings, on each side of its fixed
   * part.
   */
  private static final int TRIED = 12;

  private final LevelWindow window;
  private final FarPattern.Side side;

  /** The offsets run from minus this to this. */
  private final int reach;

  /** The least distance from 0 at which a path from beyond the cut can be. */
  private final long nearest;

  private final Moves moves;
  private final Components components;

  ShiftGraph(LevelWindow window, FarPattern.Side side) {
    this.window = window;
    this.side = side;
    reach = window.margin * 3 / 4;
    nearest = window.cut(side) - reach;
    int phases = window.pattern.phases();
    int[] start = new int[phases * (2 * reach + 1) + 1];
    var targets = new IntList();
    for (int phase = 0; phase < phases; phase++) {
      List<FarPattern.Jump> jumps = side.jumpsFrom(phase);
      List<long[]> shifts = jumps.stream().map(this::shifts).toList();
      for (int offset = -reach; offset <= reach; offset++) {
        successors(node(phase, offset), offset, jumps, shifts).forEach(targets::add);
        start[node(phase, offset) + 1] = targets.size();
      }
    }
    double[] weights = new double[targets.size()];
    Arrays.fill(weights, 1);
    moves = new Moves(start, targets.toArray(), weights, 0);
    components = new Components(moves, new BitSet(), window.chain.settings().monitor());
  }

  private int node(int phase, long offset) {
    return phase * (2 * reach + 1) + reach + (int) offset;
  }

  private Set<Integer> successors(
      int node, int offset, List<FarPattern.Jump> jumps, List<long[]> shifts) {
    Set<Integer> next = new TreeSet<>();
    for (int k = 0; k < jumps.size(); k++) {
      for (long shift : shifts.get(k)) {
        if (Math.abs(offset + shift) <= reach) {
          next.add(node(jumps.get(k).to(), offset + shift));
        }
      }
    }
    next.remove(node);
    return next;
  }

  private long[] shifts(FarPattern.Jump jump) {
    TargetSupport support = jump.support();
    return around(support.offset(), support)
        .filter(shift -> support.canEqual(TailFunction.T.plus(TailFunction.of(shift)), nearest))
        .toArray();
  }

  private static LongStream around(long centre, TargetSupport support) {
    return support.target().isRandom()
        ? LongStream.concat(
                LongStream.rangeClosed(centre - TRIED, centre + TRIED),
                LongStream.rangeClosed(-TRIED, TRIED))
            .distinct()
        : LongStream.of(centre);
  }

  /**
   * Whether a listed state beyond the cut is proved to communicate with all the states of its phase
   * that lie further out by multiples of a stride.
   */
  boolean ties(int state, int stride) {
    int phase = window.pattern.phase(window.chain.stateSet().valuation(state));
    if (components.of(node(phase, 0)) == components.of(node(phase, stride))) {
      return true;
    }
    BitSet reached =
        Reachability.from(moves, new int[] {node(phase, 0)}, new BitSet(), Long.MAX_VALUE);
    if (reached.get(node(phase, -stride))) {
      // From ever higher states it can come down through all the others.
      return reached.get(node(phase, stride))
          || isEnteredFarOut(state, stride)
          || (stride == 1
              && side.jumpsFrom(phase).stream()
                  .anyMatch(jump -> jump.to() == phase && jump.support().canRise(nearest)));
    }
    return reached.get(node(phase, stride))
        && reached.stream()
            .map(node -> node / (2 * reach + 1))
            .distinct()
            .anyMatch(
                other ->
                    side.jumpsFrom(other).stream().anyMatch(jump -> landsInClassOf(jump, state)));
  }

  /**
   * Whether a jump can lead from every far level to one and the same state of a listed state's
   * class.
   */
  private boolean landsInClassOf(FarPattern.Jump jump, int state) {
    ClassStructure classes = window.structure();
    return around(jump.support().landing(), jump.support())
        .anyMatch(
            t -> {
              long[] landing = window.pattern.state(side.direction() * t, jump.to());
              int index = landing == null ? -1 : window.chain.stateSet().indexOf(landing);
              return index >= 0
                  && classes.classOf(index) == classes.classOf(state)
                  && jump.support().canEqual(TailFunction.of(t), nearest);
            });
  }

  /**
   * Whether a listed state's class has an endless draw that leads to ever further states of its
   * node.
   */
  private boolean isEnteredFarOut(int state, int stride) {
    long[] valuation = window.chain.stateSet().valuation(state);
    ClassStructure classes = window.structure();
    return window.hiding.entrySet().stream()
        .filter(source -> classes.classOf(source.getKey()) == classes.classOf(state))
        .flatMap(source -> source.getValue().entries().stream())
        .anyMatch(entry -> leadsTo(entry, valuation, stride));
  }

  /**
   * Whether an entry's levels go on without end on this side, and lead to ever further states that
   * are folded with one state.
   */
  private boolean leadsTo(FarEntries.Entry entry, long[] state, int stride) {
    TargetSupport.Progression levels = entry.levels();
    if ((side.direction() > 0 ? levels.high() : -levels.low()) != TargetSupport.UNBOUNDED) {
      return false;
    }
    long gap = side.direction() * (window.pattern.level(state) - levels.residue());
    long unit = LongMath.gcd(levels.step(), stride);
    BitSet reached =
        Reachability.from(moves, new int[] {node(entry.phase(), 0)}, new BitSet(), Long.MAX_VALUE);
    int phase = window.pattern.phase(state);
    return IntStream.rangeClosed(-reach, reach)
        .anyMatch(offset -> (gap - offset) % unit == 0 && reached.get(node(phase, offset)));
  }
}
