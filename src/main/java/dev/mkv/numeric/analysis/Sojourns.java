package dev.mkv.numeric.analysis;

import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.MoveSums;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.BitSet;

/** The stays of a chain in a set of states that is not empty, and its returns to it. */
public final class Sojourns {
  private final ChainAnalysis analysis;
  private final FiniteChain chain;
  private final BitSet inside;
  private final BitSet outside;

  public Sojourns(ChainAnalysis analysis, BitSet inside) {
    this.analysis = analysis;
    this.chain = analysis.chain();
    this.inside = inside;
    outside = BitSets.complement(inside, chain.size());
  }

  /** The stationary law conditioned on the set. For a set of one state it is that state. */
  public InitialLaw typical() {
    if (inside.cardinality() == 1) {
      return InitialLaw.at(inside.nextSetBit(0));
    }
    return InitialLaw.proportionalTo(Pointwise.on(inside, stationary()));
  }

  /**
   * The law of the state by which the stationary chain enters the set. For a set of one state it is
   * that state.
   */
  public InitialLaw entrance() {
    if (inside.cardinality() == 1) {
      return typical();
    }
    Vector entering =
        Pointwise.on(inside, MoveSums.inflow(chain.moves(), Pointwise.on(outside, stationary())));
    // A set that holds the whole closed class is never left, wherever the stay begins.
    return Vectors.support(entering).isEmpty() ? typical() : InitialLaw.proportionalTo(entering);
  }

  /**
   * The first time in the set after a start in it: from step 1 on, or in continuous time after
   * leaving it. There the chain starts in a copy of the set, which is not yet the target.
   */
  public TimeLaw returnLaw(InitialLaw start) {
    if (chain.time() == TimeKind.DISCRETE) {
      Vector now = start.spread(chain.size());
      Vector next =
          Pointwise.plus(MoveSums.inflow(chain.moves(), now), Pointwise.times(now, chain.stays()));
      return new ShiftedTimeLaw(analysis.passage(InitialLaw.proportionalTo(next), inside));
    }
    int size = chain.size();
    int[] copied = inside.stream().toArray();
    var doubled =
        new FiniteChain(
            chain.time(),
            MoveSums.withCopies(chain.moves(), copied),
            chain.stays(),
            state -> chain.names().apply(state < size ? state : copied[state - size]));
    int[] copies = new int[start.states().length];
    Arrays.setAll(copies, k -> size + Arrays.binarySearch(copied, start.states()[k]));
    return new ChainAnalysis(doubled, analysis.settings(), new PlanCache())
        .passage(new InitialLaw(copies, start.masses()), inside);
  }

  /** The stationary law of the one closed class that the set meets. */
  private Vector stationary() {
    ClassStructure structure = analysis.structure();
    var met = new BitSet();
    for (int state = inside.nextSetBit(0); state >= 0; state = inside.nextSetBit(state + 1)) {
      if (structure.recurrent().get(state)) {
        met.set(structure.classOf(state));
      }
    }
    if (met.cardinality() != 1) {
      throw new Failure(
          "there is no one stationary law on these states, since they "
              + (met.isEmpty() ? "are all transient" : "lie in several closed classes"),
          "say where in them to start, as in `from "
              + chain.names().apply(inside.nextSetBit(0))
              + "`");
    }
    requireEntered(structure.states(met.nextSetBit(0)));
    return analysis.shares(InitialLaw.at(structure.firstState(met.nextSetBit(0))));
  }

  /** A set that holds its whole closed class is entered only on the way there, if it has more. */
  private void requireEntered(int[] closedClass) {
    BitSet members = BitSets.of(closedClass);
    BitSet passing = BitSets.difference(inside, members);
    if (!members.intersects(outside) && !passing.isEmpty()) {
      String first = chain.names().apply(passing.nextSetBit(0));
      throw new Failure(
          "the long run does not say where in these states to start: the stationary chain never"
              + " enters or leaves them, and is never in "
              + first
              + ", which is transient",
          "say where in them to start, as in `from " + first + "`");
    }
  }
}
