package dev.mkv.lang.value;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * A square table of values whose rows and columns are states.
 *
 * @param indexOf the position of a state; it fails if there is no such state
 */
public record Matrix(
    @Override String title, List<Value> states, ToIntFunction<Value> indexOf, Cells cells)
    implements Reportable {
  /** The entries, worked out when asked. */
  public interface Cells {
    Value get(int row, int column);
  }

  /** The most states for which every entry is written out. */
  private static final int MAX_WRITTEN = 5000;

  @Override
  public Value at(List<Value> keys) {
    return cells.get(indexOf.applyAsInt(keys.get(0)), indexOf.applyAsInt(keys.get(1)));
  }

  @Override
  public List<ReportBlock> report() {
    int size = states.size();
    String variables =
        size > 0 && states.get(0) instanceof Tuple state && !state.names().isEmpty()
            ? state.heading() + " "
            : "";
    List<String> header =
        Lists.lazy(
            size + 1,
            j -> j == 0 ? variables + "from \\ to" : Notation.unabridged(states.get(j - 1)));
    List<List<Value>> rows =
        Lists.lazy(
            size, i -> Lists.lazy(size + 1, j -> j == 0 ? states.get(i) : cells.get(i, j - 1)));
    return List.of(new ReportBlock.Table(header, rows, "row"));
  }

  /** Fails if it has too many entries to write them all. */
  public void requireWritable() {
    int size = states.size();
    if (size > MAX_WRITTEN) {
      throw new Failure(
          "a matrix of "
              + Words.count(size, "state")
              + " is too large to write out; the limit is "
              + Words.grouped(MAX_WRITTEN),
          "ask for the entries that you need, as in `matrix[i, j]`, or `save` the chain itself");
    }
  }

  @Override
  public Value data() {
    requireWritable();
    int size = states.size();
    return RecordValue.of(
        List.of("states", "rows"),
        Value.of(states),
        Value.of(Lists.lazy(size, i -> Value.of(Lists.lazy(size, j -> cells.get(i, j))))));
  }
}
