package dev.mkv.library.economics;

import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Real;
import java.util.AbstractList;
import java.util.List;

/** The rows of a tornado's table, which remember the value with no parameter changed. */
public final class TornadoRows extends AbstractList<Value> {
  public static final List<String> COLUMNS = List.of("parameter", "low", "high");

  private final List<Value> rows;
  private final Real base;

  TornadoRows(List<Value> rows, Real base) {
    this.rows = rows;
    this.base = base;
  }

  public Real base() {
    return base;
  }

  @Override
  public Value get(int index) {
    return rows.get(index);
  }

  @Override
  public int size() {
    return rows.size();
  }
}
