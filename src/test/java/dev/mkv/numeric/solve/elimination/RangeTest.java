package dev.mkv.numeric.solve.elimination;

import static dev.mkv.numeric.solve.elimination.AccuracyTest.plan;
import static dev.mkv.numeric.solve.elimination.Oracle.assertEncloses;
import static dev.mkv.numeric.solve.elimination.Oracle.assertSharp;
import static dev.mkv.numeric.solve.elimination.Oracle.normalised;
import static dev.mkv.numeric.solve.elimination.Oracle.power;
import static dev.mkv.numeric.sparse.Moves.FAINT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Chains at the limits: of the range of a double, and of the size of a front. */
class RangeTest {
  private final SplittableRandom random = new SplittableRandom(2);

  private static Vector stationary(Moves moves) {
    return plan(moves).stationary(moves, Monitor.NONE);
  }

  private Moves chain(Shape shape, int size, Shape.Weights weights) {
    return shape.sketch(IntStream.range(0, size).toArray(), random, weights).moves();
  }

  /** The Metropolis chain for masses of 2^-depth. */
  private Moves landscape(Shape shape, int size, IntUnaryOperator depth) {
    return chain(
        shape,
        size,
        (cycle, from, to) ->
            Math.scalb(1.0, Math.min(0, depth.applyAsInt(from) - depth.applyAsInt(to))));
  }

  private void checkLandscape(Shape shape, int size, IntUnaryOperator depth) {
    var masses = new BigDecimal[size];
    Arrays.setAll(masses, i -> power(2, -depth.applyAsInt(i)));
    assertSharp(normalised(masses), stationary(landscape(shape, size, depth)), 1e-8, shape.name());
  }

  @Test
  void ehrenfestUrn() {
    int balls = 20_000;
    var masses = new BigDecimal[balls + 1];
    masses[0] = BigDecimal.ONE;
    for (int k = 1; k <= balls; k++) {
      BigDecimal product = masses[k - 1].multiply(BigDecimal.valueOf(balls - k + 1));
      masses[k] = product.divide(BigDecimal.valueOf(k), MathContext.DECIMAL128);
    }
    Moves urn = chain(Shape.LINE, balls + 1, (cycle, from, to) -> to > from ? balls - from : from);
    assertSharp(normalised(masses), stationary(urn), 1e-10, "urn");
  }

  @Test
  void massInOneCorner() {
    checkLandscape(Shape.LINE, 3000, i -> 3000 - i);
    checkLandscape(Shape.BAND, 3000, i -> 3000 - i);
    checkLandscape(Shape.GRID, 2500, i -> 100 * (i % 50 + i / 50));
    checkLandscape(Shape.GRID, 2500, i -> 100 * (98 - i % 50 - i / 50));
  }

  @Test
  void wellsBehindBarriersOfAnyHeight() {
    for (int slope : new int[] {20, 40, 48, 56, 64, 100, 400}) {
      checkLandscape(Shape.LINE, 51, i -> slope * Math.min(i, 50 - i) + i / 50);
      checkLandscape(Shape.GRID, 2500, i -> slope * Math.min(i % 50, 49 - i % 50) + i / 50);
    }
  }

  @Test
  void wellsWithWideFronts() {
    checkLandscape(Shape.CUBE, 2197, i -> 400 * Math.min(i % 13, 12 - i % 13));
  }

  /** Only the column matters, so the chance of reaching the far side is the gambler's. */
  @Test
  void tinyChancesAreNotTakenForZero() {
    int side = 40;
    Moves moves = landscape(Shape.GRID, side * side, i -> 100 * (i % side));
    var exit = new double[side * side];
    var win = new double[exit.length];
    for (int row = 0; row < side; row++) {
      exit[row * side] = 1;
      exit[row * side + side - 1] = 0x1p-100;
      win[row * side + side - 1] = 0x1p-100;
    }
    var chance = new BigDecimal[exit.length];
    Arrays.setAll(chance, i -> power(2, -100 * (side - i % side)));
    Factorisation factors = plan(moves).factor(moves, exit, Monitor.NONE);
    assertSharp(chance, factors.solve(new Vector(win, 0)), 1e-9, "chance");
    // Scaled up, entries that underflow has wiped out are within range again.
    Arrays.setAll(win, i -> win[i] * 0x1p1000);
    Arrays.setAll(chance, i -> power(2, 1000 - 100 * (side - i % side)));
    assertSharp(chance, factors.solve(new Vector(win, 0)), 1e-9, "scaled chance");
  }

  @Test
  void onlyTheEntriesThatOverflowAreLost() {
    for (Shape shape : new Shape[] {Shape.LINE, Shape.BAND}) {
      Moves moves = landscape(shape, 30, i -> -60 * i);
      var exit = new double[30];
      exit[0] = 1;
      Vector visits = plan(moves).factor(moves, exit, Monitor.NONE).solveLeft(new Vector(exit, 0));
      var truth = new BigDecimal[30];
      Arrays.setAll(truth, i -> power(2, 60 * i));
      assertSharp(truth, visits, 1e-12, shape.name());
      assertTrue(Double.isNaN(visits.values()[29]));
    }
  }

  @Test
  void boundsHoldWhateverTheFaintWeightsAre() {
    for (Shape shape : new Shape[] {Shape.LINE, Shape.BAND, Shape.GRID, Shape.DENSE}) {
      // Faint moves lead away from the last state, or from the first, and never back.
      for (int sign : new int[] {1, -1}) {
        Shape.Weights weights =
            (cycle, from, to) ->
                sign * (to - from) > 0 && to % 2 == 0 && from == to - sign ? FAINT : 1 + cycle % 3;
        Moves moves = chain(shape, 9, weights);
        double[] home = new double[9];
        home[sign > 0 ? 0 : 8] = 1;
        Factorisation factors = plan(moves).factor(moves, home, Monitor.NONE);
        var b = new double[] {1, 0, 0, 0, 0, 0, 0, 0, 1e-3};
        for (double share : new double[] {1, 0.3, 1e-15}) {
          double[] truth = moves.weight().clone();
          Arrays.setAll(truth, e -> truth[e] == FAINT ? share * FAINT : truth[e]);
          var real = new Moves(moves.start(), moves.target(), truth, 0);
          var oracle = new Oracle(real, home, 1500);
          String label = shape + " " + sign + " " + share;
          assertEncloses(Oracle.stationary(real, 1500), stationary(moves), label);
          assertEncloses(oracle.solve(b, false), factors.solve(new Vector(b, 0)), label);
          assertEncloses(oracle.solve(home, true), factors.solveLeft(new Vector(home, 0)), label);
        }
      }
    }
  }

  /** Every state moves to j with weight 8^-j, which is then the law, and is faint for large j. */
  @Test
  void faintTailsLeaveTheRestSharp() {
    int size = 400;
    var sketch = new Sketch(size);
    var masses = new BigDecimal[size];
    for (int to = 0; to < size; to++) {
      masses[to] = power(8, -to);
      for (int from = 0; from < size; from++) {
        sketch.add(from, to, Math.max(FAINT, Math.scalb(1.0, -3 * to)));
      }
    }
    Vector law = stationary(sketch.moves());
    assertEncloses(normalised(masses), law, "tails");
    for (int i = 0; i < size; i++) {
      assertTrue(law.bound(i) < 1e-9 * law.values()[i] + 3e-308);
    }
  }

  /** A clique of 1,100 states spans two tiles. State j draws weight j + 1 from every other. */
  @Test
  void aFrontOfSeveralTiles() {
    int size = 1100;
    int[] start = IntStream.rangeClosed(0, size).map(i -> i * (size - 1)).toArray();
    var target = new int[start[size]];
    Arrays.setAll(target, e -> e % (size - 1) + (e % (size - 1) < e / (size - 1) ? 0 : 1));
    double[] weight = Arrays.stream(target).mapToDouble(j -> j + 1).toArray();
    var masses = new BigDecimal[size];
    Arrays.setAll(masses, j -> BigDecimal.valueOf(j + 1L));
    assertSharp(
        normalised(masses), stationary(new Moves(start, target, weight, 0)), 1e-9, "clique");
  }

  @Test
  void aFaintExitChangesNothingBesideARealOne() {
    Moves moves = chain(Shape.RING, 3, (cycle, from, to) -> 1);
    var ones = new Vector(new double[] {1, 1, 1}, 0);
    Vector time = plan(moves).factor(moves, new double[] {1, FAINT, 0}, Monitor.NONE).solve(ones);
    assertSharp(Oracle.exactly(new double[] {3, 4, 4}), time, 1e-13, "time");
    Factorisation unknowable = plan(moves).factor(moves, new double[] {0, FAINT, 0}, Monitor.NONE);
    assertThrows(Failure.class, () -> unknowable.solve(ones));
  }

  @Test
  void wellsJoinedOnlyByFaintMovesAreRefused() {
    Moves moves = chain(Shape.LINE, 4, (cycle, from, to) -> from + to == 3 ? FAINT : 1);
    Failure failure = assertThrows(Failure.class, () -> stationary(moves));
    assertEquals(
        "the answer depends on weights too small to be held, below about 1e-308", failure.reason());
  }
}
