package dev.mkv.numeric.decision;

import static dev.mkv.numeric.decision.Direction.MAXIMUM;
import static dev.mkv.numeric.decision.Direction.MINIMUM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Processes whose optimum has a closed form, and which are large, slow, stiff or tied. */
class DecisionSolverTest {
  private static final Rational ZERO = Rational.ZERO;
  private static final Rational ONE = Rational.ONE;
  private static final Rational HALF = Rational.of(1, 2);
  private static final BitSet NONE = new BitSet();

  private static Optimum solve(ProcessLister lister, Criterion criterion, Direction direction) {
    return DecisionSolver.solve(lister.process(), criterion, direction, ComputeSettings.DEFAULT);
  }

  private static void assertClose(double truth, Real value) {
    assertEquals(truth, value.value(), value.bound() + 1e-13 * Math.abs(truth), value.toString());
    assertTrue(value.bound() <= 1e-7 * Math.abs(truth), value.toString());
  }

  /** A walk on 0..n that is absorbed at both ends, with a choice for each chance of going up. */
  private static ProcessLister walk(int n, boolean mayIdle, Real... ups) {
    var lister = new ProcessLister(TimeKind.DISCRETE);
    for (int state = 0; state <= n; state++) {
      lister.state();
      boolean ends = state == 0 || state == n;
      if (ends || mayIdle) {
        lister.choice(ends ? ZERO : ONE, Map.of());
      }
      for (int k = 0; !ends && k < ups.length; k++) {
        lister.choice(ONE, Map.of(state + 1, ups[k], state - 1, ONE.minus(ups[k])));
      }
    }
    return lister;
  }

  /** A queue with room for n that is served at either of two rates, and earns 1 while full. */
  private static ProcessLister queue(int n, int slow, int fast) {
    var lister = new ProcessLister(TimeKind.CONTINUOUS);
    lister.state().choice(ZERO, Map.of(1, ONE));
    for (int state = 1; state <= n; state++) {
      lister.state();
      for (int rate : new int[] {slow, fast}) {
        lister.choice(
            state == n ? ONE : ZERO, Map.of(Math.min(n, state + 1), ONE, state - 1, Real.of(rate)));
      }
    }
    return lister;
  }

  @Test
  void aLongFairWalkArrivesThoughIdlingComesFirst() {
    int n = 20_000;
    ProcessLister lister = walk(n, true, Rational.of(2, 5), HALF, HALF);
    Optimum best = solve(lister, new Criterion.Reach(BitSets.of(n), NONE), MAXIMUM);
    assertClose(0.25, best.value(n / 4));
    assertEquals(lister.process().firstChoice()[n / 4] + 2, best.choice(n / 4, 0));
    assertEquals(ZERO, solve(lister, new Criterion.Reach(BitSets.of(n), NONE), MINIMUM).value(7));
  }

  @Test
  void slowMixingKeepsItsDigits() {
    int n = 20_000;
    ProcessLister lister = walk(n, true, HALF, HALF);
    var time = new Criterion.TotalToTarget(lister.rewards(), BitSets.of(0, n));
    assertClose(n / 2.0 * n / 2, solve(lister, time, MINIMUM).value(n / 2));
    assertTrue(solve(lister, time, MAXIMUM).value(1).isInfinite());
  }

  @Test
  void aRareOutcomeHasARelativeBound() {
    ProcessLister lister = walk(400, false, Rational.of(1, 3), Rational.of(1, 4));
    var reach = new Criterion.Reach(BitSets.of(400), NONE);
    assertClose(1 / (Math.pow(2, 400) - 1), solve(lister, reach, MAXIMUM).value(1));
    assertClose(2 / (Math.pow(3, 400) - 1), solve(lister, reach, MINIMUM).value(1));
  }

  @Test
  void aPlateauOnWhichAPolicyCanLingerForAges() {
    int n = 2000;
    Rational likely = Rational.of(9, 10);
    var lister = new ProcessLister(TimeKind.DISCRETE);
    lister.state().choice(ZERO, Map.of());
    for (int state = 1; state < n; state++) {
      lister.state().choice(ZERO, Map.of(state - 1, likely, state + 1, ONE.minus(likely)));
      lister.choice(ZERO, Map.of(state + 1, likely, state - 1, ONE.minus(likely)));
    }
    lister.state().choice(ZERO, Map.of(n - 1, ONE)).choice(ZERO, Map.of(0, HALF, n + 1, HALF));
    lister.state().choice(ZERO, Map.of());
    Optimum best = solve(lister, new Criterion.Reach(BitSets.of(n + 1), NONE), MAXIMUM);
    for (int state : new int[] {1, 5, n / 2}) {
      assertClose((1 - Math.pow(9, -state)) / 2, best.value(state));
    }
  }

  @Test
  void aTinyLongRunMeanHasARelativeBound() {
    for (int n : new int[] {30, 600}) {
      ProcessLister lister = queue(n, 2, 3);
      var full = new Criterion.LongRunMean(lister.rewards());
      assertClose(1 / (Math.pow(2, n + 1) - 1), solve(lister, full, MAXIMUM).value(0));
      assertClose(2 / (Math.pow(3, n + 1) - 1), solve(lister, full, MINIMUM).value(0));
    }
  }

  @Test
  void aVastTimeToOverflowIsFound() {
    for (int n : new int[] {20, 100, 600}) {
      ProcessLister lister = queue(n, 2, 3);
      Vector ones = Pointwise.constant(ONE, lister.process().choices());
      var time = new Criterion.TotalToTarget(ones, BitSets.of(n));
      assertClose(Math.pow(2, n + 1) - 2 - n, solve(lister, time, MINIMUM).value(0));
      assertClose((Math.pow(3, n + 1) - 3) / 4 - n / 2.0, solve(lister, time, MAXIMUM).value(0));
    }
  }

  @Test
  void hardlyAnyDiscountOnALargeRing() {
    int n = 3000;
    var lister = new ProcessLister(TimeKind.DISCRETE);
    for (int state = 0; state < n; state++) {
      lister.state().choice(Rational.of(999_999, 1_000_000), Map.of((state + n - 1) % n, ONE));
      lister.choice(Real.of(2L * (state % 2)), Map.of((state + 1) % n, ONE));
    }
    for (long horizon : new long[] {10_000_000, 1_000_000_000, 1_000_000_000_000L}) {
      var total = new Criterion.Total(lister.rewards(), NONE, Rational.of(1, horizon - 1));
      // The best is to step up from an odd state for 2, and back down for just under 1.
      double factor = 1 - 1.0 / horizon;
      assertClose(
          (2 + 0.999999 * factor) * horizon / (1 + factor), solve(lister, total, MAXIMUM).value(1));
    }
  }

  @Test
  void aLineOfFreeCyclesIsCollapsed() {
    int n = 20_000;
    var lister = new ProcessLister(TimeKind.DISCRETE);
    for (int place = 0; place <= n; place++) {
      lister.state().choice(ZERO, Map.of(2 * place + 1, ONE));
      lister.state().choice(ZERO, Map.of(2 * place, ONE));
      if (place > 0 && place < n) {
        lister.choice(ZERO, Map.of(2 * place - 2, HALF, 2 * place + 2, HALF));
      }
    }
    Optimum best = solve(lister, new Criterion.Reach(BitSets.of(2 * n), NONE), MAXIMUM);
    assertClose(0.5, best.value(n));
    assertEquals(lister.process().firstChoice()[n + 1] + 1, best.choice(n + 1, 0));
  }

  @Test
  void theFirstChoiceIsKeptWhereItArrives() {
    var lister = new ProcessLister(TimeKind.DISCRETE);
    lister.state().choice(ZERO, Map.of(1, ONE)).choice(ZERO, Map.of(2, ONE));
    lister.state().choice(ZERO, Map.of()).choice(ZERO, Map.of(2, ONE));
    lister.state().choice(ZERO, Map.of());
    Optimum best = solve(lister, new Criterion.Reach(BitSets.of(2), NONE), MAXIMUM);
    assertEquals(List.of(0, 3), List.of(best.choice(0, 0), best.choice(1, 0)));
  }

  @Test
  void aDeadlineOnALongWalk() {
    ProcessLister lister = walk(1000, true, HALF, ONE);
    var reach = new Criterion.ReachWithin(BitSets.of(1000), NONE, 300);
    Optimum best = solve(lister, reach, MAXIMUM);
    assertEquals(List.of(ZERO, ONE), List.of(best.value(699), best.value(700)));
    assertClose(Math.pow(2, -300), solve(walk(1000, false, HALF, ONE), reach, MINIMUM).value(700));
  }

  @Test
  void aDeadlineFromOneStartIsAsFromAll() {
    ProcessLister lister = walk(700, false, Rational.of(3, 5), Rational.of(4, 5));
    var random = new Random(5);
    for (int trial = 0; trial < 20; trial++) {
      var reach = new Criterion.ReachWithin(BitSets.of(700), NONE, 100 + random.nextInt(300));
      int start = 700 - reach.steps() + random.nextInt(100);
      Optimum fromAll = solve(lister, reach, MAXIMUM);
      assertEquals(ZERO, fromAll.value(0));
      assertEquals(
          fromAll.value(start).value(), solve(lister, reach, MAXIMUM).value(start).value());
    }
  }

  @Test
  void aDistantDeadlineIsAsGoodAsNone() {
    var reach = new Criterion.ReachWithin(BitSets.of(10), NONE, 2_000_000_000);
    ProcessLister lister = walk(10, false, Rational.of(1, 3), HALF);
    assertClose(0.3, solve(lister, reach, MAXIMUM).value(3));
    assertClose(7 / 1023.0, solve(lister, reach, MINIMUM).value(3));
  }

  /** One state, which earns p and ends, or earns q and ends with a chance of one half. */
  private static ProcessLister offers(Real p, Real q) {
    var lister = new ProcessLister(TimeKind.DISCRETE);
    lister.state().choice(p, Map.of(1, ONE)).choice(q, Map.of(1, HALF));
    return lister.state().choice(ZERO, Map.of());
  }

  private static Real bestOffer(Real p, Real q) {
    ProcessLister lister = offers(p, q);
    return solve(lister, new Criterion.Total(lister.rewards(), NONE, ZERO), MAXIMUM).value(0);
  }

  @Test
  void aSlopeIsThatOfTheBestPolicy() {
    assertClose(2, Dual.slope(bestOffer(Dual.of(ONE, Real.of(5)), Dual.of(ONE, ONE))));
    assertClose(2, Dual.slope(bestOffer(Dual.of(ONE, Real.of(2)), Dual.of(HALF, ONE))));
    Failure kink = assertThrows(Failure.class, () -> bestOffer(Dual.of(ONE, ONE), HALF));
    assertTrue(kink.reason().contains("no derivative"), kink.reason());
  }

  @Test
  void slopesOfAWalkAndOfItsLongRun() {
    Real up = Dual.of(Rational.of(2, 5), ONE);
    ProcessLister walk = walk(3, true, Rational.of(1, 5), up);
    // From 1 the chance is p^2 / (1 - p + p^2), and within two steps it is p^2.
    Real ever = solve(walk, new Criterion.Reach(BitSets.of(3), NONE), MAXIMUM).value(1);
    assertClose(0.4 * (2 - 0.4) / (0.76 * 0.76), Dual.slope(ever));
    Real soon = solve(walk, new Criterion.ReachWithin(BitSets.of(3), NONE, 2), MAXIMUM).value(1);
    assertClose(0.8, Dual.slope(soon));
    var machine = new ProcessLister(TimeKind.CONTINUOUS);
    machine.state().choice(ONE, Map.of(1, ONE));
    machine.state().choice(ZERO, Map.of(0, Rational.of(1, 5))).choice(ZERO, Map.of(0, up));
    Real share = solve(machine, new Criterion.LongRunMean(machine.rewards()), MAXIMUM).value(0);
    assertClose(1 / (1.4 * 1.4), Dual.slope(share));
  }

  @Test
  void aCycleThatBreaksEvenIsRefused() {
    var lister = new ProcessLister(TimeKind.DISCRETE);
    lister.state().choice(ONE, Map.of(1, ONE)).choice(ZERO, Map.of(2, ONE));
    lister.state().choice(ONE.negate(), Map.of(0, ONE));
    lister.state().choice(ZERO, Map.of());
    var total = new Criterion.Total(lister.rewards(), NONE, ZERO);
    Failure refusal = assertThrows(Failure.class, () -> solve(lister, total, MAXIMUM).value(0));
    assertTrue(refusal.reason().contains("balance"), refusal.reason());
  }

  @Test
  void theMonitorStopsTheWork() {
    ListedProcess process = walk(50, false, HALF, Rational.of(1, 3)).process();
    Monitor stopping =
        (stage, fraction) -> {
          throw new IllegalStateException(stage);
        };
    var settings = new ComputeSettings(1e-6, stopping);
    for (Criterion criterion :
        List.of(
            new Criterion.Reach(BitSets.of(50), NONE),
            new Criterion.ReachWithin(BitSets.of(50), NONE, 1000))) {
      assertThrows(
          IllegalStateException.class,
          () -> DecisionSolver.solve(process, criterion, MINIMUM, settings).value(1));
    }
  }
}
