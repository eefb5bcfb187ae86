package dev.mkv.numeric.sparse;

import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Real;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Vector}. Every entry starts as exactly 0, and has a bound of its own. */
public final class VectorBuilder {
  public final double[] values;
  public final double[] bounds;

  /** The augmented entries, whose values are NaN. */
  private @Nullable Real @Nullable [] augmented;

  public VectorBuilder(int size) {
    values = new double[size];
    bounds = new double[size];
  }

  public void set(int i, Real value) {
    if (value instanceof Augmented) {
      augmented = augmented == null ? new Real[values.length] : augmented;
      augmented[i] = value;
      set(i, Double.NaN, 0);
    } else {
      set(i, value.value(), value.bound());
    }
  }

  public void set(int i, BoundedSum sum) {
    set(i, sum.value(), sum.bound());
  }

  public void set(int i, double value, double bound) {
    values[i] = value;
    bounds[i] = bound;
  }

  /** Sets entry {@code places[k]} to entry k of {@code part}, times entry j of {@code factors}. */
  public void setScaled(int[] places, Vector part, Vector factors, int j) {
    if (part.isAugmented() || factors.isAugmented()) {
      for (int k = 0; k < places.length; k++) {
        set(places[k], part.finite(k).times(factors.finite(j)));
      }
      return;
    }
    var product = new BoundedSum();
    for (int k = 0; k < places.length; k++) {
      product.clear();
      product.addProduct(part.values()[k], part.bound(k), factors.values()[j], factors.bound(j));
      set(places[k], product);
    }
  }

  /** Builds the vector. Nothing may be set afterwards. */
  public Vector vector() {
    @Nullable Real[] others = augmented;
    if (others == null) {
      return Bounds.vector(values, bounds);
    }
    return Vector.of(
        values.length,
        i -> {
          Real other = others[i];
          return other != null && Double.isNaN(values[i])
              ? other
              : Bounds.real(values[i], bounds[i]);
        });
  }
}
