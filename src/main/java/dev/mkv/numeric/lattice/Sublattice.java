package dev.mkv.numeric.lattice;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * All the sums of whole multiples of some generators. Euclid's algorithm gives it a basis in
 * echelon form, in which each vector starts on a later axis than the one before (Hermite).
 */
public final class Sublattice {
  /** A vector, and the multiples of the generators whose sum it is. */
  private record Sum(LatticePoint vector, LatticePoint multiples) {
    Sum minus(long factor, Sum other) {
      return new Sum(vector.plus(-factor, other.vector), multiples.plus(-factor, other.multiples));
    }
  }

  private final NavigableMap<Integer, Sum> basis = new TreeMap<>();
  private final List<LatticePoint> relations = new ArrayList<>();
  private final int generatorCount;

  public Sublattice(List<LatticePoint> generators) {
    generatorCount = generators.size();
    for (int k = 0; k < generatorCount; k++) {
      insert(new Sum(generators.get(k), LatticePoint.unit(generatorCount, k)));
    }
  }

  private void insert(Sum generator) {
    Sum left = generator;
    while (!left.vector.isZero()) {
      int axis = left.vector.leadingAxis();
      Sum known = basis.putIfAbsent(axis, left);
      if (known == null) {
        return;
      }
      left = left.minus(left.vector.get(axis) / known.vector.get(axis), known);
      if (left.vector.get(axis) != 0) {
        basis.put(axis, left);
        left = known;
      }
    }
    relations.add(left.multiples);
  }

  public int rank() {
    return basis.size();
  }

  /** The spacing along an axis of the members that are 0 on all earlier axes, or 0 for none. */
  public long spacing(int axis) {
    Sum known = basis.get(axis);
    return known == null ? 0 : Math.abs(known.vector.get(axis));
  }

  /** A basis of the multiples of the generators whose sum is 0. */
  List<LatticePoint> relations() {
    return relations;
  }

  /**
   * A point that is the same for any two points whose difference is a member, and only for those.
   */
  public LatticePoint residue(LatticePoint point) {
    return divide(point, new long[rank()]).vector;
  }

  public boolean contains(LatticePoint point) {
    return residue(point).isZero();
  }

  /** The coordinates of a member in the basis. */
  LatticePoint coordinates(LatticePoint member) {
    long[] quotients = new long[rank()];
    divide(member, quotients);
    return LatticePoint.of(quotients);
  }

  /** Multiples of the generators whose sum is a member. */
  public LatticePoint multiples(LatticePoint member) {
    return divide(member, new long[rank()]).multiples.times(-1);
  }

  private Sum divide(LatticePoint point, long[] quotients) {
    var left = new Sum(point, LatticePoint.zero(generatorCount));
    int position = 0;
    for (Sum known : basis.values()) {
      int axis = known.vector.leadingAxis();
      quotients[position] = Math.floorDiv(left.vector.get(axis), known.vector.get(axis));
      left = left.minus(quotients[position++], known);
    }
    return left;
  }
}
