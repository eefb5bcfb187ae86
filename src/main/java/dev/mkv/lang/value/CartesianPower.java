package dev.mkv.lang.value;

import dev.mkv.base.Failure;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;

/**
 * All lists of one length over a collection, {@code {0, 1}^n}, ordered so that the last entry
 * varies fastest.
 */
public final class CartesianPower extends AbstractList<Value> {
  private final List<Value> base;
  private final int length;

  public CartesianPower(List<Value> base, long length) {
    if (length < 0) {
      throw new Failure("a list cannot have " + length + " entries", "give a length of at least 0");
    }
    Sequence.checkLength((double) length);
    this.base = base;
    this.length = (int) length;
  }

  public List<Value> base() {
    return base;
  }

  public int length() {
    return length;
  }

  @Override
  public Value get(int index) {
    Value[] entries = new Value[length];
    int left = Objects.checkIndex(index, size());
    for (int k = length - 1; k >= 0; k--) {
      entries[k] = base.get(left % base.size());
      left /= base.size();
    }
    return Value.of(List.of(entries));
  }

  @Override
  public int size() {
    return Lists.length(Math.pow(base.size(), length));
  }
}
