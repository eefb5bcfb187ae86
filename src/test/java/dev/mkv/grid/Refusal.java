package dev.mkv.grid;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A row of {@code refusals.txt}: some cells of the grid, and why they may have no answer.
 *
 * @param columns the words for its kinds, its ways and its queries
 */
record Refusal(List<List<String>> columns, String cause) {
  static Refusal of(String line) {
    List<String> row = List.of(line.split(" \\| ", -1));
    return new Refusal(
        row.subList(0, 3).stream().map(column -> List.of(column.split(" ", -1))).toList(),
        row.get(3));
  }

  boolean covers(Cell cell) {
    return IntStream.range(0, columns.size())
        .allMatch(k -> columns.get(k).stream().anyMatch(word -> cell.is(k, word)));
  }

  boolean excuses(Cell cell, String given) {
    return covers(cell) && given.contains(cause);
  }

  /** Its words that apply to none of some cells. */
  List<String> idleWords(List<Cell> cells) {
    List<String> idle = new ArrayList<>();
    for (int k = 0; k < columns.size(); k++) {
      int column = k;
      columns.get(k).stream()
          .filter(word -> cells.stream().noneMatch(cell -> cell.is(column, word)))
          .forEach(idle::add);
    }
    return idle;
  }
}
