package dev.mkv.library.call;

import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.model.TermCache;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Indexes of the tables that {@code lookup} has used lately, so that it need not scan them again.
 * Thread-safe.
 */
public final class TableIndexes {
  private static final int REMEMBERED = 8;

  /**
   * For a table and a column, the rows by their value in that column. The index is empty unless all
   * those values are exact numbers.
   */
  private final TermCache<Map<Real, List<Value>>> indexes = new TermCache<>(REMEMBERED);

  /** Some rows of a table, among which are all that have this value in this column. */
  public synchronized List<Value> candidates(Value table, String column, Value wanted) {
    if (!isExact(wanted)) {
      return table.items();
    }
    Map<Real, List<Value>> index =
        indexes.get(
            new TermCache.Key(List.of(), List.of(Value.of(column), table)),
            () -> index(table, column));
    return index.isEmpty() ? table.items() : index.getOrDefault(wanted.asReal(), List.of());
  }

  private static Map<Real, List<Value>> index(Value table, String column) {
    Map<Real, List<Value>> index = new HashMap<>();
    for (Value row : table.items()) {
      if (!isExact(row.field(column))) {
        return Map.of();
      }
      index.computeIfAbsent(row.field(column).asReal(), key -> new ArrayList<>(1)).add(row);
    }
    return index;
  }

  private static boolean isExact(Value value) {
    return value instanceof Int || (value instanceof Num && value.asReal() instanceof Rational);
  }
}
