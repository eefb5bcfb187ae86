package dev.mkv.io;

import dev.mkv.io.CsvDialect.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Finds the header of a matrix or a list of moves. Unlike that of other tables, it may be absent,
 * stand in a comment, or lack the cell above the labels of the rows.
 */
final class MoveHeader {
  private final List<Row> rows;
  private final List<Row> comments;
  private final char separator;
  private final List<String> wanted;

  /** {@code wanted} holds the names of columns that the script gives. */
  MoveHeader(List<Row> rows, List<Row> comments, char separator, List<String> wanted) {
    this.rows = rows;
    this.comments = comments;
    this.separator = separator;
    this.wanted = wanted;
  }

  /** {@code first} is the row at which the table seems to start, judging by its shape. */
  Preamble find(int first) {
    for (int k = Math.max(0, first - 1); k <= first; k++) {
      if (lacksCorner(k)) {
        return preamble(rows.get(k).namesAfterCorner(), rows.get(k), k);
      }
    }
    Row top = rows.get(first);
    if (namesColumns(top.cells()) || VersionMark.isIn(top.cells().get(0))) {
      return preamble(top.names(), top, first);
    }
    int width = 0;
    for (Row row : rows.subList(first, rows.size())) {
      width = Math.max(width, row.names().size());
    }
    for (int k = comments.size() - 1; k >= 0; k--) {
      List<String> names = namesIn(comments.get(k), width, isData(first));
      if (!names.isEmpty()) {
        return new Preamble(names, separator, top.line() - 1, first, true);
      }
    }
    boolean byPosition = wanted.stream().anyMatch(MoveColumns::isPosition);
    if (!byPosition && !isData(first) && (comments.isEmpty() || !isEdge(first))) {
      return preamble(top.names(), top, first);
    }
    // A short row of numbers is no title, so it must not be passed over as one.
    int start = first;
    while (start > 0 && rows.get(start - 1).cells().stream().allMatch(CsvChain::isWeight)) {
      start--;
    }
    return preamble(Collections.nCopies(width, ""), rows.get(start), start);
  }

  private Preamble preamble(List<String> names, Row row, int titleRows) {
    return new Preamble(names, separator, row.line(), titleRows, !comments.isEmpty());
  }

  private boolean namesColumns(List<String> cells) {
    return MoveColumns.namesEnds(cells)
        || (wanted.size() > 1 && CsvDialect.matches(cells, wanted) == wanted.size());
  }

  /** Whether this row is a header as R's write.table leaves it, one cell short of those below. */
  private boolean lacksCorner(int k) {
    Row row = rows.get(k);
    return CsvDialect.isOneCellShort(rows, k)
        && (namesColumns(row.cells())
            ? CsvDialect.hasRowNumbersBelow(rows, k)
            : row.filled() == row.cells().size() && isData(k + 1));
  }

  /**
   * The names that a comment gives the columns, or none if it may be prose. It must name the ends
   * of a move, or else stand above numbers and be parted by a separator that is no space.
   */
  private List<String> namesIn(Row comment, int width, boolean aboveData) {
    List<String> cells = new ArrayList<>(comment.names());
    cells.set(0, cells.get(0).replaceFirst("^[#%]+\\s*", ""));
    List<String> words = List.of(String.join(" ", cells).strip().split("[\\s,]+"));
    boolean parted = separator != ' ' && cells.size() == width;
    if (parted && namesColumns(cells)) {
      return cells;
    }
    if (words.size() == width && namesColumns(words)) {
      return words;
    }
    boolean bare = cells.stream().noneMatch(cell -> cell.contains(" "));
    return parted && bare && aboveData && comment.equals(comments.get(comments.size() - 1))
        ? cells
        : List.of();
  }

  /**
   * Whether a row holds weights and no names: it has numbers just where the next row has, or it has
   * decimals. Numbers that also label rows below are names, unless the corner is a number too.
   */
  private boolean isData(int k) {
    List<String> cells = rows.get(k).names();
    List<String> next = rows.get(Math.min(k + 1, rows.size() - 1)).cells();
    boolean alike = !cells.get(0).isEmpty() && cells.stream().anyMatch(MoveHeader::isNumber);
    for (int at = 0; at < Math.min(cells.size(), next.size()); at++) {
      alike &= CsvChain.isWeight(cells.get(at)) == CsvChain.isWeight(next.get(at));
    }
    if (!alike && cells.stream().noneMatch(cell -> isNumber(cell) && cell.contains("."))) {
      return false;
    }
    List<String> keys = cells.stream().map(cell -> StateLabels.key(cell, separator)).toList();
    return isNumber(cells.get(0))
        || rows.subList(k + 1, rows.size()).stream()
            .map(row -> row.cells().get(0))
            .noneMatch(
                label -> isNumber(label) && keys.contains(StateLabels.key(label, separator)));
  }

  private static boolean isNumber(String cell) {
    return !cell.isEmpty() && CsvChain.isWeight(cell);
  }

  /** Whether a row is two words, of which one comes back below in a row of two words. */
  private boolean isEdge(int k) {
    List<String> cells = rows.get(k).cells();
    return cells.size() == 2
        && rows.subList(k + 1, rows.size()).stream()
            .anyMatch(row -> !Collections.disjoint(row.cells(), cells));
  }
}
