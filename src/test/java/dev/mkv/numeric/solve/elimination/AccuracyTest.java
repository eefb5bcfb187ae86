package dev.mkv.numeric.solve.elimination;

import static dev.mkv.numeric.solve.elimination.Oracle.assertEncloses;
import static dev.mkv.numeric.solve.elimination.Oracle.assertSharp;
import static dev.mkv.numeric.solve.elimination.Oracle.exactly;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;

/** Answers and their bounds, against a solver of high precision and against made-up solutions. */
class AccuracyTest {
  private final SplittableRandom random = new SplittableRandom(1);

  static EliminationPlan plan(Moves moves) {
    return EliminationPlan.of(moves, Double.POSITIVE_INFINITY, Monitor.NONE).orElseThrow();
  }

  private Moves chain(Shape shape, int size, Shape.Weights weights) {
    return shape.sketch(Sketch.permutation(size, random), random, weights).moves();
  }

  private double spread(double decades) {
    return Math.pow(10, decades * (random.nextDouble() - 0.5));
  }

  /** Mostly zeros, but not all. */
  private double[] sparse(int size, DoubleSupplier entries) {
    var values = new double[size];
    for (int k = 0; k <= size / 8; k++) {
      values[random.nextInt(size)] = entries.getAsDouble();
    }
    return values;
  }

  private void checkSolves(Moves moves, double[] exit, double[] b, int digits, String label) {
    var oracle = new Oracle(moves, exit, digits);
    Factorisation factors = plan(moves).factor(moves, exit, Monitor.NONE);
    assertSharp(oracle.solve(b, false), factors.solve(new Vector(b, 0)), 1e-11, label);
    assertSharp(oracle.solve(b, true), factors.solveLeft(new Vector(b, 0)), 1e-11, label);
  }

  private void checkAll(Moves moves, DoubleSupplier entries, int digits, String label) {
    Vector law = plan(moves).stationary(moves, Monitor.NONE);
    assertSharp(Oracle.stationary(moves, digits), law, 1e-11, label);
    checkSolves(moves, sparse(moves.size(), entries), sparse(moves.size(), entries), digits, label);
  }

  @Test
  void weightsOverFortyOrdersOfMagnitude() {
    for (Shape shape : Shape.values()) {
      for (int size : new int[] {1, 2, 3, 7, 13, 30}) {
        Moves moves = chain(shape, size, (cycle, from, to) -> spread(40));
        checkAll(moves, () -> spread(40), 300, shape + " " + size);
      }
    }
  }

  @Test
  void weightsOverTheWholeRangeOfDoubles() {
    for (Shape shape : Shape.values()) {
      for (double decades : new double[] {200, 400, 610}) {
        Moves moves = chain(shape, 5, (cycle, from, to) -> spread(decades));
        checkAll(moves, () -> spread(decades), 2600, shape + " " + decades);
      }
    }
  }

  @Test
  void clustersJoinedByRareMoves() {
    for (Shape shape : Shape.values()) {
      Shape.Weights weights = (cycle, from, to) -> spread(1) * (from % 3 == to % 3 ? 1 : 1e-12);
      checkAll(chain(shape, 40, weights), () -> 1e-12 * spread(1), 120, shape.name());
    }
  }

  @Test
  void reducibleSystemsKeepTheirZeros() {
    for (Shape shape : Shape.values()) {
      for (double decades : new double[] {2, 500}) {
        Shape.Weights weights = (cycle, from, to) -> random.nextBoolean() ? spread(decades) : 0;
        var exit = new double[16];
        Arrays.setAll(exit, i -> spread(decades));
        double[] b = sparse(16, () -> 1);
        checkSolves(chain(shape, 16, weights), exit, b, 1200, shape + " " + decades);
      }
    }
  }

  @Test
  void boundsCoverTheErrorsOfTheInput() {
    double error = 1e-6;
    for (Shape shape : Shape.values()) {
      Moves given = chain(shape, 20, (cycle, from, to) -> spread(4));
      var moves = new Moves(given.start(), given.target(), given.weight(), error);
      var truth = new Moves(given.start(), given.target(), blur(given.weight(), error), 0);
      double[] exit = sparse(20, () -> spread(4));
      double[] doubt = sparse(20, () -> 1e-2);
      var b = new Vector(sparse(20, () -> 1), 1e-3, doubt);
      double[] trueB = blur(b.values(), 1e-3);
      Arrays.setAll(trueB, i -> trueB[i] + 0.999 * doubt[i]);
      var oracle = new Oracle(truth, blur(exit, error), 80);
      Factorisation factors = plan(moves).factor(moves, exit, Monitor.NONE);
      assertEncloses(oracle.solve(trueB, false), factors.solve(b), shape.name());
      assertEncloses(oracle.solve(trueB, true), factors.solveLeft(b), shape.name());
      Vector law = plan(moves).stationary(moves, Monitor.NONE);
      assertSharp(Oracle.stationary(truth, 80), law, 50 * error, shape.name());
    }
  }

  private double[] blur(double[] values, double error) {
    return Arrays.stream(values)
        .map(value -> value * (1 + (random.nextBoolean() ? 0.999 : -0.999) * error))
        .toArray();
  }

  private static int large(Shape shape) {
    return switch (shape) {
      case DENSE -> 450;
      case RANDOM -> 3_000;
      case GRID -> 25_000;
      default -> 4_000;
    };
  }

  /** A flow round each cycle balances at every state, so weights of flow / mass keep the masses. */
  @Test
  void largeChainsWithKnownMasses() {
    for (Shape shape : Shape.values()) {
      var mass = new double[large(shape)];
      Arrays.setAll(mass, i -> Math.scalb(1.0, random.nextInt(-60, 60)));
      Moves moves = chain(shape, mass.length, (cycle, from, to) -> (1 + cycle % 7) / mass[from]);
      EliminationPlan plan = plan(moves);
      Vector law = plan.stationary(moves, Monitor.NONE);
      assertSharp(Oracle.normalised(exactly(mass)), law, 1e-8, shape.name());
      // What leaves by the exits is fed back at the same states.
      double[] fed = sparse(mass.length, () -> 0x1p-40);
      var exit = new double[mass.length];
      Arrays.setAll(exit, i -> fed[i] / mass[i]);
      Vector left = plan.factor(moves, exit, Monitor.NONE).solveLeft(new Vector(fed, 0));
      assertSharp(exactly(mass), left, 1e-8, shape.name());
    }
  }

  @Test
  void largeSystemsWithKnownSolutions() {
    for (Shape shape : Shape.values()) {
      checkMadeUp(chain(shape, large(shape), (cycle, from, to) -> random.nextInt(1, 9)), 0);
    }
  }

  @Test
  void largeSystemsInManyPieces() {
    for (Shape shape : Shape.values()) {
      int size = Math.min(1500, large(shape));
      checkMadeUp(chain(shape, size, (cycle, from, to) -> random.nextInt(-3, 3)), 1);
    }
  }

  /** With small whole weights and solutions, A x is exact in doubles. */
  private void checkMadeUp(Moves moves, double leastExit) {
    var x = new double[moves.size()];
    Arrays.setAll(x, i -> (1 << 24) + random.nextInt(1000));
    var exit = new double[x.length];
    var b = new double[x.length];
    for (int i = 0; i < x.length; i++) {
      for (int e = moves.start()[i]; e < moves.start()[i + 1]; e++) {
        b[i] += moves.weight()[e] * (x[i] - x[moves.target()[e]]);
      }
      exit[i] = Math.max(leastExit, -b[i]) * 0x1p-24;
      b[i] += exit[i] * x[i];
    }
    Vector answer = plan(moves).factor(moves, exit, Monitor.NONE).solve(new Vector(b, 0));
    assertSharp(exactly(x), answer, 1e-8, x.length + " states, " + moves.count() + " moves");
  }
}
