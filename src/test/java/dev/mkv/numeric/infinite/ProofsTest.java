package dev.mkv.numeric.infinite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The verdicts and bounds on infinite chains, against chains whose answers are in closed form. */
class ProofsTest {
  private static final TailFunction T = TailFunction.T;

  private static TailFunction fraction(long top, long bottom) {
    return TailFunction.of(Rational.of(top, bottom));
  }

  private static TailMoves.Move step(TailFunction weight, long length) {
    return new TailMoves.Move(weight, TailValue.of(T.plus(TailFunction.of(length))));
  }

  private static ClassifiedTail classified(TailMoves tail) {
    return new ClassifiedTail(tail, ComputeSettings.DEFAULT);
  }

  private static TailMoves tail(TailMoves.Move... moves) {
    return new TailMoves("n", 1, true, 1, List.of(moves));
  }

  /** The walk that goes up with a probability of so many tenths, and otherwise down. */
  private static TailMoves walk(int tenths) {
    return tail(step(fraction(tenths, 10), 1), step(fraction(10 - tenths, 10), -1));
  }

  @ParameterizedTest
  @CsvSource({"4, POSITIVE", "5, NULL", "6, TRANSIENT"})
  void aWalkFollowsItsDrift(int tenths, RecurrenceClass expected) {
    assertEquals(expected, classified(walk(tenths)).kind());
  }

  /**
   * With births at the rate 1 + c / n and deaths at the rate 1, the invariant measure grows as n^c.
   * It is summable if c &lt; -1, and the chain is transient if its reciprocal is, which is if c
   * &gt; 1.
   */
  @ParameterizedTest
  @CsvSource({"-11, POSITIVE", "-10, NULL", "0, NULL", "10, NULL", "11, TRANSIENT"})
  void aFadingDriftFollowsTheBirthAndDeathSums(int tenths, RecurrenceClass expected) {
    TailFunction birth = TailFunction.ONE.plus(fraction(tenths, 10).over(T.plus(TailFunction.ONE)));
    assertEquals(expected, classified(tail(step(birth, 1), step(TailFunction.ONE, -1))).kind());
  }

  @ParameterizedTest
  @CsvSource({"9, POSITIVE", "10, RETURNS", "11, TRANSIENT"})
  void aBranchingProcessFollowsItsMeanOffspring(int tenths, RecurrenceClass expected) {
    var children = new RandomCount(T.times(fraction(tenths, 10)), Rational.ZERO);
    assertEquals(
        expected,
        classified(tail(new TailMoves.Move(TailFunction.ONE, TailValue.of(children)))).kind());
  }

  @Test
  void pureBirthExplodesIfTheMeanWaitsAreSummable() {
    assertFalse(classified(tail(step(T, 1))).explodes());
    assertTrue(classified(tail(step(T.times(T), 1))).explodes());
  }

  @ParameterizedTest
  @CsvSource({"1, NULL", "2, NULL", "3, TRANSIENT"})
  void theSimpleWalkReturnsInAtMostTwoDimensions(int dimension, RecurrenceClass expected) {
    List<long[]> steps = new ArrayList<>();
    for (int k = 0; k < 2 * dimension; k++) {
      long[] step = new long[3];
      step[k / 2] = k % 2 == 0 ? 1 : -1;
      steps.add(step);
    }
    assertEquals(
        expected,
        LatticeCriteria.verdict(steps, Collections.nCopies(steps.size(), Rational.ONE)).kind());
  }

  @Test
  void drawsHaveTheMomentsOfTheirLaws() {
    // Poisson: m^3 + 3 m^2 + m. Binomial with n = 4 and p = 1/2: 14. Geometric with mean 1: 13.
    assertEquals(22, thirdMoment(new RandomCount(TailFunction.of(2), Rational.ZERO)));
    assertEquals(14, thirdMoment(new RandomCount(TailFunction.of(2), Rational.of(-1, 2))));
    assertEquals(13, thirdMoment(new RandomCount(TailFunction.ONE, Rational.ONE)));
  }

  private static double thirdMoment(RandomCount draw) {
    return Objects.requireNonNull(TailValue.of(draw).moment(3).constant()).value();
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 7, 9})
  void aSupermartingaleBoundsTheGamblersRuin(int tenths) {
    Supermartingale escape =
        Objects.requireNonNull(Supermartingale.find(classified(walk(tenths)).drift));
    double bound = escape.chanceBack(205, 5);
    assertTrue(Math.pow((10.0 - tenths) / tenths, 200) <= bound && bound < 1e-20, "bound " + bound);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4})
  void aLyapunovFunctionBoundsTheTimeToComeBack(int tenths) {
    LyapunovFunction bound =
        Objects.requireNonNull(LyapunovFunction.find(List.of(classified(walk(tenths)).drift), 0));
    for (long n = bound.from(); n < bound.from() + 100; n++) {
      double meanTime = (n - bound.from() + 1) / (1 - 0.2 * tenths);
      assertTrue(meanTime <= bound.scale() * Math.pow((double) n, bound.power()));
    }
    assertNull(LyapunovFunction.find(List.of(classified(walk(5)).drift), 0));
  }

  /** A Yule process from one individual has a geometric size, with the mean e^t. */
  @ParameterizedTest
  @ValueSource(doubles = {0.1, 1, 3})
  void momentBoundsHoldForAYuleProcess(double time) {
    Majorant size = Majorant.of(1, 1);
    var bounds =
        new MomentBounds(
            false, List.of(new MomentBounds.JumpBound(size, size.plus(Majorant.of(1)), List.of())));
    double mean = Math.exp(time);
    double bound = bounds.bound(new GrowthBound(1, 2), 1, time);
    assertTrue(1 + 2 * mean + (2 * mean * mean - mean) <= bound && Double.isFinite(bound));
  }

  /** The walk on 0 to {@code last}, whose one state beyond leads back. At 0 a step down stays. */
  private static LineSegment segment(int tenths, int last) {
    int[] starts = new int[last + 3];
    int[] targets = new int[2 * last + 2];
    Real[] weights = new Real[targets.length];
    int count = 0;
    for (int n = 0; n <= last + 1; n++) {
      if (n > 0) {
        targets[count] = n - 1;
        weights[count++] = n > last ? Rational.ONE : Rational.of(10 - tenths, 10);
      }
      if (n <= last) {
        targets[count] = n + 1;
        weights[count++] = Rational.of(tenths, 10);
      }
      starts[n + 1] = count;
    }
    Vector stays = Vector.of(last + 2, n -> n == 0 ? Rational.of(10 - tenths, 10) : Rational.ZERO);
    var chain =
        new FiniteChain(
            TimeKind.DISCRETE, Moves.of(starts, targets, weights), stays, Integer::toString);
    return new LineSegment(
        new ChainAnalysis(chain, ComputeSettings.DEFAULT, new PlanCache()),
        n -> n,
        (direction, n) -> 0,
        List.of(new LineSegment.Edge(classified(walk(tenths)), 3, last)));
  }

  private static HittingBounds fromThreeToZero(int tenths, int last) {
    return new HittingBounds(
        segment(tenths, last),
        InitialLaw.at(3),
        new HittingBounds.Place(BitSets.of(0), direction -> List.of(HittingBounds.Share.NONE)),
        new HittingBounds.Place(new BitSet(), direction -> List.of(HittingBounds.Share.NONE)));
  }

  /** A short segment must enclose the truth, and a long one must also pin it down. */
  private static void assertConverges(double truth, IntFunction<TruncatedValue> onSegment) {
    for (int last : new int[] {6, 12, 25, 200}) {
      TruncatedValue found = onSegment.apply(last);
      assertEquals(
          truth, found.value().value(), found.cutOff() + found.value().bound() + 1e-14 * truth);
      assertTrue(last < 200 || found.cutOff() < 1e-12, "cut-off " + found.cutOff());
    }
  }

  @Test
  void segmentsBoundTheChanceOfRuin() {
    assertConverges(Math.pow(0.4 / 0.6, 3), last -> fromThreeToZero(6, last).chance(true));
  }

  /** With the drift -d, each step down takes a time of mean 1 / d and variance (1 - d^2) / d^3. */
  @Test
  void segmentsBoundTheMomentsOfAPassage() {
    assertConverges(3 / 0.4, last -> fromThreeToZero(3, last).moment(false));
    assertConverges(3 * 0.84 / 0.064, last -> fromThreeToZero(3, last).moment(true));
  }

  @Test
  void segmentsBoundAStationaryProbability() {
    assertConverges(
        1 - 0.4 / 0.6,
        last -> {
          LineSegment part = segment(4, last);
          return part.longRun(
              part.analysis.stationary().probability(BitSets.of(0)), GrowthBound.UNIT);
        });
  }
}
