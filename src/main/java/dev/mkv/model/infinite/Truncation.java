package dev.mkv.model.infinite;

import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.RareMoveSearch;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.infinite.LineSegment;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of a sequence of ever larger finite parts of a chain. Its <em>fringe</em> is the states that
 * are one move outside the part, whose own rows are not read. If the chain is finite, the last part
 * is all that its start reaches.
 */
public final class Truncation {
  /** The most states and moves that a part may have. */
  static final int MAX_STATES = 4_200_000;

  static final int MAX_MOVES = 30_000_000;

  private final Model model;
  private final Supplier<ListedChain> chain;
  private final List<LineSegment.Edge> edges;
  private @Nullable LineChain line;
  private @Nullable LineSegment segment;
  private @Nullable ListedChain segmented;
  private final Function<Truncation, @Nullable Truncation> widen;
  private final BitSet fringe = new BitSet();
  private double farthest;
  private @Nullable Truncation wider;

  /**
   * Takes its edges if it is a segment of a line, and a function that makes the next part if there
   * is one.
   */
  Truncation(
      TruncatedModel model,
      List<LineSegment.Edge> edges,
      Function<Truncation, @Nullable Truncation> widen) {
    this.model = model;
    this.edges = edges;
    this.widen = widen;
    chain = model::whole;
    StateSet states = chain().stateSet();
    for (int index = 0; index < states.size(); index++) {
      long[] valuation = states.valuation(index);
      fringe.set(index, !model.isInner(valuation));
      farthest = Math.max(farthest, distance(valuation));
    }
  }

  /** A segment of a chain with levels. */
  Truncation(
      TruncatedModel model,
      LineChain line,
      List<LineSegment.Edge> edges,
      Function<Truncation, @Nullable Truncation> widen) {
    this(model, edges, widen);
    this.line = line;
  }

  /** All that some starts reach in a finite chain. It has no fringe. */
  Truncation(Model model, List<long[]> starts) {
    this.model = model;
    edges = List.of();
    widen = truncation -> null;
    chain = () -> model.from(starts);
  }

  private double distance(long[] valuation) {
    double distance = 0;
    for (StateSpace.Axis axis : model.space().axes()) {
      for (int k = 0; axis.domain().isEndless() && k < axis.cells(); k++) {
        distance += Math.abs(axis.domain().value(valuation[axis.firstCell() + k]).asLong());
      }
    }
    return distance;
  }

  public ListedChain chain() {
    return chain.get();
  }

  /** The states whose rows are not the chain's own. Nobody may change the set. */
  public BitSet fringe() {
    return fringe;
  }

  /** The states of the fringe that are not stops. */
  public BitSet exits(BitSet stops) {
    return BitSets.difference(fringe, stops);
  }

  /** The greatest distance of its states from 0. */
  public double farthest() {
    return farthest;
  }

  /** The least distance from 0 of a state of the fringe. */
  public double nearestFringe() {
    StateSet states = chain().stateSet();
    return fringe.stream()
        .mapToDouble(state -> distance(states.valuation(state)))
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }

  /** The next part, or null at the limit. */
  public @Nullable Truncation wider() {
    if (wider == null && !fringe.isEmpty()) {
      wider = widen.apply(this);
    }
    return wider;
  }

  /** This part as a segment of a line, if it is one. */
  public LineSegment segment() {
    LineChain levels = Objects.requireNonNull(line);
    ListedChain listed = chain();
    if (segment == null || !listed.equals(segmented)) {
      segment = segmentOf(levels, listed);
      segmented = listed;
    }
    return segment;
  }

  /** The {@link LineSegment#margin} of the last of these parts, if they are segments of a line. */
  public long widestMargin() {
    return Objects.requireNonNull(line)
        .widestMargin(this, Lists.mapped(edges, LineSegment.Edge::core), segment().margin());
  }

  /** A reader of rewards on one tail, if this part is a segment of a line. */
  public TailRewards rewards(int direction) {
    return Objects.requireNonNull(line).rewards(direction);
  }

  private LineSegment segmentOf(LineChain levels, ListedChain listed) {
    StateSet states = listed.stateSet();
    long[] positions = new long[states.size()];
    Arrays.setAll(positions, index -> levels.level(states.valuation(index)));
    return new LineSegment(
        listed.analysis(),
        index -> positions[index],
        (direction, index) -> levels.phase(direction, states.valuation(index)),
        edges);
  }

  /**
   * Fails if the rows may hide a way out. A law with infinite support is listed as far as doubles
   * can see, and ends in faint moves. What it leaves out changes no number, but may lead to other
   * states.
   */
  public Truncation withAllWaysOut() {
    if (!model.hasUnboundedDraws() || !(model instanceof TruncatedModel part)) {
      return this;
    }
    RareMoveSearch rare = RareMoveSearch.of(part.base, part.base).orElse(null);
    Moves moves = chain().chain().moves();
    BitSet leaving =
        Reachability.from(
            moves.transposed(), fringe.stream().toArray(), new BitSet(), Long.MAX_VALUE);
    for (int state = leaving.nextClearBit(0);
        state < moves.size();
        state = leaving.nextClearBit(state + 1)) {
      boolean faint = rare == null || rare.mayLeaveRow(chain().stateSet().valuation(state));
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        faint |= moves.weight()[move] <= Moves.FAINT;
      }
      if (faint) {
        throw new Undecided("the answer depends on outcomes of a law that are rarer than 1e-300");
      }
    }
    return this;
  }
}
