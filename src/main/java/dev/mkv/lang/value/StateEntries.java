package dev.mkv.lang.value;

import java.util.AbstractList;
import java.util.RandomAccess;

/**
 * The entries of a state variable that is a list. Unlike other lists, it is always printed whole.
 */
public final class StateEntries extends AbstractList<Value> implements RandomAccess {
  private final Value[] entries;

  public StateEntries(Value[] entries) {
    this.entries = entries;
  }

  @Override
  public Value get(int index) {
    return entries[index];
  }

  @Override
  public int size() {
    return entries.length;
  }
}
