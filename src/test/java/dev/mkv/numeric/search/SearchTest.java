package dev.mkv.numeric.search;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Searches seeded functions whose roots and peaks are planted, and whose values are blurred. */
class SearchTest {
  private static final double TOLERANCE = 1e-6;
  private static final SearchRange RANGE =
      new SearchRange("x", Rational.of(1, 1), Rational.of(9, 1));

  /** An exact function, seen with an error of up to {@code blur} that tightening shrinks. */
  private record Blurred(Function<List<Rational>, Real> exact, double blur)
      implements SearchedFunction {
    @Override
    public List<Real> at(List<List<Rational>> points) {
      return points.stream().map(this::blurred).toList();
    }

    private Real blurred(List<Rational> point) {
      double error = blur * new SplittableRandom(point.hashCode()).nextDouble(-0.9, 0.9);
      return exact.apply(point).plus(Real.within(error, blur));
    }

    @Override
    public Optional<SearchedFunction> tighter() {
      return blur < 1e-14 ? Optional.empty() : Optional.of(new Blurred(exact, blur / 1000));
    }

    @Override
    public boolean isCostly() {
      return true;
    }
  }

  private static Rational inside(SplittableRandom random) {
    return Rational.of(random.nextInt(1500, 8000), 997);
  }

  private static void assertHolds(Rational truth, Real found, double share) {
    String message = found + " for " + truth;
    assertTrue(Math.abs(truth.minus(Rational.of(found.value())).value()) <= found.bound(), message);
    assertTrue(found.bound() <= share * truth.value(), message);
  }

  @Test
  void aRootLiesWithinItsBound() {
    var random = new SplittableRandom(1);
    for (int trial = 0; trial < 100; trial++) {
      Rational root = inside(random);
      Rational bend = inside(random);
      Function<List<Rational>, Real> cubic =
          x ->
              x.get(0)
                  .minus(root)
                  .times(x.get(0).minus(bend).times(x.get(0).minus(bend)).plus(Rational.of(1, 50)));
      var function = new Blurred(cubic, Math.pow(10, -random.nextInt(2, 12)));
      RootSearch.Outcome outcome = RootSearch.of(function, RANGE, TOLERANCE);
      assertHolds(root, assertInstanceOf(RootSearch.Root.class, outcome).at(), TOLERANCE);
    }
  }

  @Test
  void aStepIsNoRoot() {
    var random = new SplittableRandom(2);
    for (int trial = 0; trial < 50; trial++) {
      Rational edge = inside(random);
      Rational step = Rational.of(Math.pow(10, -random.nextInt(0, 8)));
      Function<List<Rational>, Real> stepped =
          x -> x.get(0).minus(edge).plus(x.get(0).compareTo(edge) < 0 ? step.negate() : step);
      assertInstanceOf(
          RootSearch.Jump.class, RootSearch.of(new Blurred(stepped, 1e-15), RANGE, TOLERANCE));
    }
  }

  /** Half of the ridges have a sharp crest. */
  @Test
  void theTopOfASlantingRidgeLiesWithinItsBounds() {
    var random = new SplittableRandom(3);
    for (int trial = 0; trial < 16; trial++) {
      List<Rational> top = List.of(inside(random), inside(random));
      Rational slant = Rational.of(random.nextInt(-30, 30), 10);
      Rational steepness = Rational.of(random.nextInt(1, 200), 1);
      boolean sharp = trial % 2 == 0;
      Function<List<Rational>, Real> ridge =
          x -> {
            Real along = x.get(0).minus(top.get(0));
            Real across = x.get(1).minus(top.get(1)).minus(slant.times(along));
            return along
                .times(along)
                .plus(steepness.times(sharp ? across.abs() : across.times(across)))
                .negate();
          };
      var search = new PeakSearch(new Blurred(ridge, 1e-9), List.of(RANGE, RANGE), Monitor.NONE);
      List<Real> place = search.place(TOLERANCE).bounds();
      assertHolds(top.get(0), place.get(0), 1e-4);
      assertHolds(top.get(1), place.get(1), 1e-4);
    }
  }
}
