package dev.mkv.numeric.sparse;

import java.util.Arrays;

/** A list of ints that grows, for searches that should cost no more than what they find. */
public final class IntList {
  private int[] items = new int[8];
  private int size;

  public void add(int item) {
    if (size == items.length) {
      items = Arrays.copyOf(items, size + size / 2);
    }
    items[size++] = item;
  }

  public int get(int index) {
    return items[index];
  }

  public int size() {
    return size;
  }

  public void sort() {
    Arrays.sort(items, 0, size);
  }

  public int[] toArray() {
    return Arrays.copyOf(items, size);
  }
}
