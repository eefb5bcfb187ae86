package dev.mkv.fit.hidden;

import dev.mkv.fit.likelihood.FamilyRows;
import dev.mkv.fit.likelihood.RowFamily;
import dev.mkv.numeric.optimise.LevenbergMarquardt;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How far a family's weights are from some that are wanted, each in a scale of its own. */
final class WeightResiduals implements LevenbergMarquardt.Residuals {
  private static final int MAX_RESIDUALS = 1000;

  private final RowFamily family;
  private final double[] wanted;
  private final double[] scales;

  /** The weights that have a value and a scale, or a random choice of them if they are many. */
  private final int[] chosen;

  WeightResiduals(RowFamily family, double[] wanted, double[] scales) {
    this.family = family;
    this.wanted = wanted;
    this.scales = scales;
    var random = new SplittableRandom(1);
    chosen =
        IntStream.range(0, wanted.length)
            .filter(k -> random.nextInt(wanted.length) < MAX_RESIDUALS)
            .filter(k -> scales[k] > 0 && Double.isFinite(wanted[k] + scales[k]))
            .toArray();
  }

  @Override
  public double @Nullable [] at(double[] values) {
    FamilyRows rows = family.at(values);
    return rows == null || rows.weights().length != wanted.length || !rows.constraints().hold()
        ? null
        : Arrays.stream(chosen)
            .mapToDouble(k -> (rows.weights()[k] - wanted[k]) / scales[k])
            .toArray();
  }

  @Override
  public double[][] jacobian(double[] values, double[] residuals) {
    return jacobian(values);
  }

  double[][] jacobian(double[] values) {
    FamilyRows rows = Objects.requireNonNull(family.at(values));
    double[][] jacobian = new double[chosen.length][values.length];
    for (int row = 0; row < chosen.length; row++) {
      double[] byWeight = new double[wanted.length];
      byWeight[chosen[row]] = 1 / scales[chosen[row]];
      rows.pull(byWeight, jacobian[row]);
    }
    return jacobian;
  }
}
