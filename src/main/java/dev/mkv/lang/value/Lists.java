package dev.mkv.lang.value;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Lists of values made from other things. */
public final class Lists {
  private Lists() {}

  /** A list that makes each item when it is asked for. */
  public static <T> List<T> lazy(int size, IntFunction<T> item) {
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return item.apply(Objects.checkIndex(index, size));
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  /**
   * A view of a list that reports progress as it is read, so that the reading can be interrupted.
   */
  public static <T> List<T> reported(List<T> items, Monitor monitor) {
    return lazy(
        items.size(),
        k -> {
          if (k % 4096 == 4095) {
            monitor.progress("evaluating", Double.NaN);
          }
          return items.get(k);
        });
  }

  /** The results of a function on each item, worked out now. */
  public static <T, R> List<R> mapped(List<T> items, Function<T, R> function) {
    Sequence.checkLength(items.size());
    List<R> results = new ArrayList<>(items.size());
    for (T item : items) {
      results.add(function.apply(item));
    }
    return results;
  }

  /** The length of a lazy list, which must fit in an int to be gone through. */
  static int length(double count) {
    if (count > Integer.MAX_VALUE) {
      throw new Failure(
          "this collection has more than "
              + Words.count(Integer.MAX_VALUE, "member")
              + ", too many to go through",
          "use a smaller one");
    }
    return (int) count;
  }
}
