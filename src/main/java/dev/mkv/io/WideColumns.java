package dev.mkv.io;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks that the columns of a wide file are successive states, since no option names them. */
final class WideColumns {
  private static final int MIN_ROWS = 4;
  private static final int MAX_COMPARED = 1000;

  private final List<Column> columns;
  private final Sheet sheet;

  /** The texts of each column, and in how many columns each text stands. */
  private final List<List<String>> texts = new ArrayList<>();

  private final Map<String, Integer> spread = new HashMap<>();

  /**
   * For each column but the first, whether its name rises (1) or falls (-1) from the one before.
   */
  private final int[] rises;

  WideColumns(List<Column> columns, PathOptions options) {
    this.columns = columns;
    sheet = columns.get(0).sheet();
    rises = new int[columns.size()];
    for (int k = 1; k < rises.length; k++) {
      rises[k] = ColumnOrder.rise(columns.get(k - 1).name(), columns.get(k).name());
    }
    for (Column column : columns) {
      List<String> own = new ArrayList<>();
      int[] rows = column.firstRows(options::isMissing);
      for (int k = 0; k < Math.min(rows.length, MAX_COMPARED); k++) {
        own.add(column.text(rows[k]));
        spread.merge(column.text(rows[k]), 1, Integer::sum);
      }
      texts.add(own);
    }
  }

  /** Refuses a first line whose names also stand in cells, unless they rise, as times do. */
  void requireHeader() {
    int states = 0;
    boolean rising = true;
    for (int k = 0; k < columns.size(); k++) {
      states += spread.containsKey(columns.get(k).name()) ? 1 : 0;
      rising &= k == 0 || rises[k] > 0;
    }
    if (!rising && 2 * states > columns.size()) {
      throw sheet.headerFailure(
          "this line looks like a path and not a header", PathFile.ADD_HEADER);
    }
  }

  /** Refuses names such as t1, t10, t2, which show that left to right is not the order in time. */
  void requireOrder() {
    for (int k = 1; k < columns.size(); k++) {
      if (rises[k] < 0) {
        throw sheet.headerFailure(
            columns.get(k).title()
                + " comes after "
                + Spelling.quote(columns.get(k - 1).name())
                + ", but a path is read from left to right",
            "put the columns in the order of time, or rename them if they already are");
      }
    }
  }

  /** Refuses a column of ids, and one of remarks or traits that shares no value with the rest. */
  void requireStates() {
    int sharing = 0;
    boolean series = false;
    for (int k = 0; k < columns.size(); k++) {
      sharing += shared(texts.get(k)) > 0 ? 1 : 0;
      series |= isInSeries(k);
    }
    for (int k = 0; k < columns.size(); k++) {
      Column column = columns.get(k);
      List<String> own = texts.get(k);
      if (isIdentifier(column, own)) {
        throw column.failure(
            0,
            "looks like an id and not a state",
            "name the column of ids with `group = \"...\"`, or list the states in `labels`");
      }
      if (!own.isEmpty()
          && shared(own) == 0
          && !isInSeries(k)
          && 2 * sharing > columns.size()
          && (series || sheet.rows() >= MIN_ROWS)) {
        throw sheet.headerFailure(
            column.title()
                + " has values, such as "
                + Spelling.quote(own.get(0))
                + ", that no other column has, so it may not hold states",
            "remove it, name it with `end` if it is the outcome, or list the states in `labels`");
      }
    }
  }

  private boolean isInSeries(int k) {
    return rises[k] > 0 || (k + 1 < rises.length && rises[k + 1] > 0);
  }

  private boolean isIdentifier(Column column, List<String> own) {
    String name = Spelling.fold(column.name());
    if (name.equals("id")
        || name.endsWith("_id")
        || name.endsWith(" id")
        || (name.isEmpty() && column.position() == 0)) {
      return true;
    }
    int alone = own.size() - shared(own);
    return sheet.rows() >= MIN_ROWS
        && own.size() == Math.min(sheet.rows(), MAX_COMPARED)
        && 2 * alone >= own.size()
        && spread.size() - alone <= own.size();
  }

  private int shared(List<String> own) {
    int shared = 0;
    for (String text : own) {
      shared += spread.getOrDefault(text, 0) > 1 ? 1 : 0;
    }
    return shared;
  }
}
