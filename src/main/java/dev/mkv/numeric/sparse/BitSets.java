package dev.mkv.numeric.sparse;

import java.util.BitSet;

/** Sets of states as values: each operation gives a new set, and leaves its operands alone. */
public final class BitSets {
  private BitSets() {}

  public static BitSet of(int... states) {
    var set = new BitSet();
    for (int state : states) {
      set.set(state);
    }
    return set;
  }

  /** The other states of a chain of this size. */
  public static BitSet complement(BitSet set, int size) {
    var others = (BitSet) set.clone();
    others.flip(0, size);
    return others;
  }

  public static BitSet union(BitSet first, BitSet second) {
    var either = (BitSet) first.clone();
    either.or(second);
    return either;
  }

  public static BitSet intersection(BitSet first, BitSet second) {
    var both = (BitSet) first.clone();
    both.and(second);
    return both;
  }

  public static BitSet difference(BitSet first, BitSet second) {
    var rest = (BitSet) first.clone();
    rest.andNot(second);
    return rest;
  }
}
