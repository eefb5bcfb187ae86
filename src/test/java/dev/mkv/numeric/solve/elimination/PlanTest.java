package dev.mkv.numeric.solve.elimination;

import static dev.mkv.numeric.solve.elimination.AccuracyTest.plan;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Moves;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The quality of the orderings, and what a plan promises. */
class PlanTest {
  private final SplittableRandom random = new SplittableRandom(3);

  private Moves shuffled(Shape shape, int size) {
    int[] labels = Sketch.permutation(size, random);
    return shape.sketch(labels, random, (cycle, from, to) -> 1).moves();
  }

  private void assertAffordable(Shape shape, int size, double flops) {
    assertTrue(
        EliminationPlan.of(shuffled(shape, size), flops, Monitor.NONE).isPresent(), shape.name());
  }

  @Test
  void thinGraphsTakeLinearWork() {
    for (Shape shape : new Shape[] {Shape.LINE, Shape.TREE, Shape.STAR}) {
      assertAffordable(shape, 10_000, 4 * 10_000);
    }
    for (Shape shape : new Shape[] {Shape.RING, Shape.RESETS, Shape.BAND, Shape.STAR_OF_GRIDS}) {
      assertAffordable(shape, 10_000, 500 * 10_000);
    }
    assertAffordable(Shape.TREE_OF_TRIANGLES, 30_000, 500 * 30_000);
  }

  /** In its natural order a k × k grid takes 2 k^4, and a cube 2 k^7. */
  @Test
  void meshesTakeTheWorkOfNestedDissection() {
    assertAffordable(Shape.GRID, 150 * 150, 35 * Math.pow(150, 3));
    assertAffordable(Shape.GRID_WITH_HUB, 150 * 150, 35 * Math.pow(150, 3));
    assertAffordable(Shape.TRIANGLES, 150 * 150, 50 * Math.pow(150, 3));
    assertAffordable(Shape.CUBE, 25 * 25 * 25, 10 * Math.pow(25, 6));
  }

  @Test
  void workPastTheLimitIsDeclined() {
    var hypercube = new Sketch(1 << 13);
    for (int state = 0; state < 1 << 13; state++) {
      for (int bit = 0; bit < 13; bit++) {
        hypercube.add(state, state ^ (1 << bit), 1);
      }
    }
    assertTrue(EliminationPlan.of(hypercube.moves(), 1e8, Monitor.NONE).isEmpty());
    for (Shape shape : Shape.values()) {
      Moves moves = shuffled(shape, shape == Shape.DENSE ? 50 : 1000);
      assertTrue(
          EliminationPlan.of(moves, plan(moves).flops() / 10, Monitor.NONE).isEmpty(),
          shape.name());
    }
  }

  @Test
  void aPlanFitsOtherWeightsOnItsPattern() {
    Moves moves = shuffled(Shape.GRID, 900);
    double[] weights = random.doubles(moves.count(), 1, 2).toArray();
    var other = new Moves(moves.start().clone(), moves.target().clone(), weights, 0);
    EliminationPlan plan = plan(moves);
    assertTrue(plan.fits(other));
    assertFalse(plan.fits(shuffled(Shape.GRID, 900)));
    assertArrayEquals(
        plan(other).stationary(other, Monitor.NONE).values(),
        plan.stationary(other, Monitor.NONE).values());
  }

  @Test
  void aCancelledRunLeavesThePlanSound() {
    Moves moves = shuffled(Shape.GRID, 10_000);
    EliminationPlan plan = plan(moves);
    double[] before = plan.stationary(moves, Monitor.NONE).values();
    Monitor cancelling =
        (stage, fraction) -> {
          if (fraction > 0.3) {
            throw new Failure("interrupted", "run it again");
          }
        };
    assertThrows(Failure.class, () -> plan.stationary(moves, cancelling));
    assertArrayEquals(before, plan.stationary(moves, Monitor.NONE).values());
  }
}
