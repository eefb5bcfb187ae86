package dev.mkv.numeric.sparse;

import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Arithmetic on finite vectors, entry by entry. Each entry of a result keeps a bound of its own, so
 * that one which cancels does not blur the others.
 */
public final class Pointwise {
  private Pointwise() {}

  public static Vector constant(Real number, int size) {
    if (number instanceof Augmented) {
      return Vector.of(size, i -> number);
    }
    var entries = new VectorBuilder(size);
    Arrays.fill(entries.values, number.value());
    Arrays.fill(entries.bounds, number.bound());
    return apart(entries);
  }

  public static Vector plus(Vector a, Vector b) {
    return Vectors.combine(Rational.ONE, a, Rational.ONE, b, Pointwise::apart);
  }

  public static Vector minus(Vector a, Vector b) {
    return Vectors.combine(Rational.ONE, a, Rational.ONE.negate(), b, Pointwise::apart);
  }

  public static Vector minus(Vector a, Real number) {
    return minus(a, constant(number, a.size()));
  }

  public static Vector times(Vector a, Vector b) {
    if (a.isAugmented() || b.isAugmented()) {
      return Vector.of(a.size(), i -> a.get(i).times(b.get(i)));
    }
    var entries = new VectorBuilder(a.size());
    var product = new BoundedSum();
    for (int i = 0; i < a.size(); i++) {
      product.clear();
      product.addProduct(a.values()[i], a.bound(i), b.values()[i], b.bound(i));
      entries.set(i, product);
    }
    return apart(entries);
  }

  /** The entries on a set, and exactly 0 elsewhere. */
  public static Vector on(BitSet set, Vector a) {
    return times(a, Vector.indicator(set, a.size()));
  }

  public static Real sum(Vector a) {
    if (a.isAugmented()) {
      return a.sumBy(new int[a.size()], 1).get(0);
    }
    var sum = new BoundedSum();
    for (int i = 0; i < a.size(); i++) {
      sum.add(a.values()[i], a.bound(i));
    }
    return sum.real();
  }

  /** The first place with the greatest best guess. */
  public static int placeOfLargest(Vector a) {
    double[] values = a.plain().values();
    int largest = 0;
    for (int i = 1; i < a.size(); i++) {
      largest = values[i] > values[largest] ? i : largest;
    }
    return largest;
  }

  /** A vector of this size with the given entries at {@code places}, and 0 elsewhere. */
  public static Vector placed(Vector given, int[] places, int size) {
    if (given.isAugmented()) {
      Real[] numbers = Vectors.zeros(size);
      for (int k = 0; k < places.length; k++) {
        numbers[places[k]] = given.get(k);
      }
      return Vector.of(numbers);
    }
    var entries = new VectorBuilder(size);
    for (int k = 0; k < places.length; k++) {
      entries.set(places[k], given.values()[k], given.bound(k));
    }
    return apart(entries);
  }

  static Vector apart(VectorBuilder entries) {
    return new Vector(entries.values, 0, entries.bounds);
  }
}
