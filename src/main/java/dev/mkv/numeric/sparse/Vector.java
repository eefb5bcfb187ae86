package dev.mkv.numeric.sparse;

import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A number for each state, with bounds. The arrays are shared, and nobody writes to them.
 *
 * <p>Entry i is within {@code relative * |values[i]| + absolute[i]} of the truth, so an entry of 0
 * with no absolute error is exactly 0. An infinite entry is exactly infinite.
 *
 * @param augmentation the entries, if they are augmented. Then the operations that give a {@link
 *     Real} or a vector keep the augmentation, and those that give doubles fail.
 */
public record Vector(
    double[] values,
    double relative,
    double @Nullable [] absolute,
    @Nullable AugmentedEntries augmentation) {
  public Vector(double[] values, double relative, double @Nullable [] absolute) {
    this(values, relative, absolute, null);
  }

  public Vector(double[] values, double relative) {
    this(values, relative, null);
  }

  /** These finite numbers. */
  public static Vector of(List<Real> numbers) {
    var entries = new VectorBuilder(numbers.size());
    for (int i = 0; i < numbers.size(); i++) {
      Real number = numbers.get(i);
      if (number instanceof Augmented) {
        return of(numbers.toArray(new Real[0]));
      }
      entries.set(i, number);
    }
    return entries.vector();
  }

  /** These finite numbers. It takes over the array. */
  public static Vector of(Real[] numbers) {
    AugmentedEntries augmentation = AugmentedEntries.of(numbers);
    return augmentation == null
        ? of(Arrays.asList(numbers))
        : new Vector(augmentation.blanks(), 0, null, augmentation);
  }

  /** The finite numbers that a function gives at each place. */
  public static Vector of(int size, IntFunction<Real> entry) {
    Real[] numbers = new Real[size];
    Arrays.setAll(numbers, entry);
    return of(numbers);
  }

  @Override
  public double[] values() {
    if (augmentation != null) {
      throw augmentation.dropped();
    }
    return values;
  }

  /** Whether it is augmented. */
  public boolean isAugmented() {
    return augmentation != null;
  }

  public boolean isExact() {
    return augmentation != null && augmentation.isExact();
  }

  /** This vector without the augmentation of its entries. */
  public Vector plain() {
    return augmentation == null ? this : of(size(), i -> get(i).plain());
  }

  /** Exactly 1 on the set and 0 elsewhere. */
  public static Vector indicator(BitSet set, int size) {
    double[] values = new double[size];
    for (int i = set.nextSetBit(0); i >= 0; i = set.nextSetBit(i + 1)) {
      values[i] = 1;
    }
    return new Vector(values, 0);
  }

  public int size() {
    return values.length;
  }

  public double bound(int i) {
    return relative * Math.abs(values()[i]) + (absolute == null ? 0 : absolute[i]);
  }

  public Real get(int i) {
    if (augmentation != null) {
      return augmentation.entries[i];
    }
    if (Double.isInfinite(values[i])) {
      return values[i] > 0 ? Real.infinity() : Real.infinity().negate();
    }
    return Real.within(values[i], bound(i));
  }

  /** An entry of a solution, or a failure if it overflowed or could not be bounded. */
  public Real finite(int i) {
    return augmentation != null ? get(i) : Bounds.real(values[i], bound(i));
  }

  /**
   * These probabilities, with any that rounding took above 1 brought back, and so no further off.
   */
  public Vector atMostOne() {
    double[] capped = null;
    for (int i = 0; i < size(); i++) {
      if (values[i] > 1) {
        capped = capped == null ? values.clone() : capped;
        capped[i] = 1;
      }
    }
    return capped == null ? this : new Vector(capped, relative, absolute);
  }

  /** Whether an entry is exactly 0. */
  public boolean isZero(int i) {
    return augmentation != null ? get(i).isZero() : values[i] == 0 && bound(i) == 0;
  }

  public Vector abs() {
    if (augmentation != null) {
      return of(size(), i -> get(i).abs());
    }
    double[] sizes = new double[size()];
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = Math.abs(values[i]);
    }
    return new Vector(sizes, relative, absolute);
  }

  /** The entries at these places, which rise. */
  public Vector select(int[] places) {
    if (places.length == size()) {
      return this;
    }
    if (augmentation != null) {
      return of(places.length, k -> get(places[k]));
    }
    return new Vector(
        select(values, places), relative, absolute == null ? null : select(absolute, places));
  }

  private static double[] select(double[] all, int[] places) {
    double[] chosen = new double[places.length];
    for (int k = 0; k < places.length; k++) {
      chosen[k] = all[places[k]];
    }
    return chosen;
  }

  /** The sum of the products of the entries, which are finite. */
  public Real dot(Vector other) {
    if (isAugmented() || other.isAugmented()) {
      Real total = Rational.ZERO;
      for (int i = 0; i < size(); i++) {
        total = isZero(i) || other.isZero(i) ? total : total.plus(finite(i).times(other.finite(i)));
      }
      return total;
    }
    var sum = new BoundedSum();
    for (int i = 0; i < size(); i++) {
      sum.addProduct(values[i], bound(i), other.values[i], other.bound(i));
    }
    return sum.real();
  }

  /**
   * The sum of the entries in each group, where entry i is in {@code group[i]} unless that is -1.
   */
  public Vector sumBy(int[] group, int groups) {
    if (augmentation != null) {
      Real[] totals = Vectors.zeros(groups);
      for (int i = 0; i < size(); i++) {
        if (group[i] >= 0) {
          totals[group[i]] = totals[group[i]].plus(get(i));
        }
      }
      return of(totals);
    }
    var sums = new VectorBuilder(groups);
    var sum = new BoundedSum();
    for (int i = 0; i < size(); i++) {
      if (group[i] >= 0) {
        sum.clear();
        sum.add(sums.values[group[i]], sums.bounds[group[i]]);
        sum.add(values[i], bound(i));
        sums.set(group[i], sum);
      }
    }
    return sums.vector();
  }
}
