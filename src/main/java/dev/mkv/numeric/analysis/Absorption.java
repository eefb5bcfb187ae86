package dev.mkv.numeric.analysis;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The closed class in which a chain ends, and when it gets there. Each part is solved when asked.
 *
 * <p>With few closed classes, one solve for each serves every start. With many, one solve from the
 * left serves every class.
 */
public final class Absorption {
  private final ChainAnalysis analysis;
  private final ClassStructure structure;
  private final InitialLaw start;
  private int @Nullable [] reached;
  private @Nullable Vector shares;

  Absorption(ChainAnalysis analysis, InitialLaw start) {
    this.analysis = analysis;
    this.structure = analysis.structure();
    this.start = start;
  }

  /** The probability of ending in this class, which is 0 unless it is closed. */
  public Real into(int classIndex) {
    if (!structure.closed(classIndex)) {
      return Rational.ZERO;
    }
    if (structure.closedClasses().length == 1) {
      return Rational.ONE;
    }
    boolean byItself = shares == null && analysis.hasRoomForEnding(classIndex);
    return Tolerance.keep(
        analysis.settings(),
        byItself || analysis.hasFewEndings()
            ? analysis.endingIn(classIndex).hit(start)
            : share(classIndex));
  }

  /** The closed classes that the start can reach, in rising order. */
  public int[] reachedClasses() {
    if (reached == null) {
      int[] closed = structure.closedClasses();
      reached = closed.length == 1 ? closed : findReached(closed);
    }
    return reached;
  }

  /** The probability of ending in each of {@link #reachedClasses}. */
  public Vector intoAll() {
    return Tolerance.keep(analysis.settings(), shares());
  }

  /** The law of the time until the chain is in a closed class. */
  public TimeLaw time() {
    return analysis.passage(start, structure.recurrent());
  }

  boolean isFrom(InitialLaw other) {
    return start.isSameAs(other);
  }

  /** As {@link #intoAll}, but not held to the tolerance. */
  Vector shares() {
    if (shares == null) {
      if (reachedClasses().length == 1) {
        shares = Vector.of(List.of(Rational.ONE));
      } else {
        shares = analysis.hasFewEndings() ? byClass() : fromTheLeft();
      }
    }
    return shares;
  }

  private Real share(int classIndex) {
    int place = Arrays.binarySearch(reachedClasses(), classIndex);
    if (place < 0) {
      return Rational.ZERO;
    }
    Real share = shares().finite(place);
    return Tolerance.nearlySure(share) ? ListedLaw.entry(shares(), place) : share;
  }

  private int[] findReached(int[] closed) {
    BitSet seen =
        analysis.hasFewEndings()
            ? null
            : Reachability.from(
                analysis.chain().moves(), start.states(), new BitSet(), Long.MAX_VALUE);
    return Arrays.stream(closed)
        .filter(
            each ->
                seen == null
                    ? analysis.endingIn(each).canHit(start)
                    : seen.get(structure.firstState(each)))
        .toArray();
  }

  private Vector byClass() {
    int[] classes = reachedClasses();
    return Vector.of(classes.length, k -> analysis.endingIn(classes[k]).hit(start));
  }

  /** The time in each transient state, and the chance of arriving first at each recurrent one. */
  Vector occupation() {
    return analysis
        .goal(structure.recurrent(), new BitSet())
        .onTheWay()
        .occupation(start.states(), Vector.of(start.masses()));
  }

  private Vector fromTheLeft() {
    Vector arrivals = occupation();
    int[] classes = reachedClasses();
    int[] placeOfState = new int[arrivals.size()];
    Arrays.fill(placeOfState, -1);
    for (int place = 0; place < classes.length; place++) {
      for (int state : structure.states(classes[place])) {
        placeOfState[state] = place;
      }
    }
    return arrivals.sumBy(placeOfState, classes.length).atMostOne();
  }
}
