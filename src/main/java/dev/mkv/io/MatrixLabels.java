package dev.mkv.io;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The rows and columns of a sheet that make a matrix, each with the state that it stands for. A
 * side with no labels takes those of the other, and with none at all the states are 0, 1, and so
 * on.
 */
record MatrixLabels(List<Label> rows, List<Label> columns) {
  /** A row or a column of the sheet, counted from 0, and the text for its state. */
  record Label(int index, String text) {}

  private static final Pattern FROM = affix("from|current");
  private static final Pattern TO = affix("to|next");

  /** R writes V1 above a column with no name, and X1 above one whose name is 1. */
  private static final Pattern NUMBERED = Pattern.compile("[VX](\\d+)");

  private static final String TRANSPOSE =
      "transpose the table, so that each row holds the moves from one state";

  /** Matches From_A, "from A", fromA and A_from, with the state in one of two groups. */
  private static Pattern affix(String words) {
    return Pattern.compile(
        "(?i:" + words + ")(?:[ _.:]+|(?=[A-Z0-9]))(.+)|(.+)[ _.](?i:" + words + ")");
  }

  private static String without(Pattern affix, String label) {
    Matcher match = affix.matcher(label);
    return match.matches() ? match.group(match.start(1) >= 0 ? 1 : 2) : label;
  }

  private static String target(String label) {
    return without(NUMBERED, without(TO, label));
  }

  /** The labels of a saved matrix, which are exactly as they are written. */
  static MatrixLabels asWritten(Sheet sheet) {
    List<Column> columns = sheet.namedColumns();
    return new MatrixLabels(
        side(columns.get(0), 0, UnaryOperator.identity()),
        top(columns.subList(1, columns.size()), UnaryOperator.identity()));
  }

  /** The column whose cells name the most other columns, or null if none names any. */
  static @Nullable Column labelColumn(Sheet sheet) {
    List<Column> all = sheet.columns();
    Column best = null;
    int most = 0;
    for (Column candidate :
        List.of(all.get(0), all.get(Math.min(1, all.size() - 1)), all.get(all.size() - 1))) {
      int named = Math.max(plainMatches(candidate), affixedMatches(candidate));
      int score = 2 * named + (named > 0 && Spelling.fold(candidate.name()).equals("from") ? 1 : 0);
      if (score > most) {
        most = score;
        best = candidate;
      }
    }
    return best;
  }

  private static int plainMatches(Column side) {
    return matches(side, UnaryOperator.identity(), UnaryOperator.identity());
  }

  /** Below V1 and V2, a first column of ones and twos holds weights, unless it has no such name. */
  private static int affixedMatches(Column side) {
    return NUMBERED.matcher(side.name()).matches()
        ? 0
        : matches(side, label -> without(FROM, label), MatrixLabels::target);
  }

  /** How many cells of {@code side} name another column, once both are reduced to their states. */
  private static int matches(
      Column side, UnaryOperator<String> ofRow, UnaryOperator<String> ofTop) {
    char separator = side.sheet().separator();
    Set<String> names = new HashSet<>();
    for (Column column : side.sheet().namedColumns()) {
      if (!column.equals(side)) {
        names.add(StateLabels.key(ofTop.apply(column.name()), separator));
      }
    }
    int named = 0;
    for (int row : side.firstRows(String::isEmpty)) {
      named += names.contains(StateLabels.key(ofRow.apply(side.text(row)), separator)) ? 1 : 0;
    }
    return named;
  }

  /** Refuses labels such as To_A down the first column and From_A across the top. */
  static void refuseReversed(Sheet sheet) {
    Column side = sheet.columns().get(0);
    int reversed = matches(side, label -> without(TO, label), label -> without(FROM, label));
    if (reversed > plainMatches(side)) {
      throw sheet.headerFailure(
          "the labels say that the moves go from the columns to the rows", TRANSPOSE);
    }
  }

  /** The labels of a table that has them on both sides. What is left out goes to {@code notes}. */
  static MatrixLabels onBothSides(Column side, List<String> notes) {
    Sheet sheet = side.sheet();
    String corner = Spelling.fold(side.name());
    if (MoveColumns.namesTarget(corner) || (corner.startsWith("to") && corner.endsWith("from"))) {
      throw sheet.headerFailure(
          Spelling.quote(side.name()) + " says that the moves go from the columns to the rows",
          TRANSPOSE + ", or write `from` in the corner if it already does");
    }
    boolean affixed = affixedMatches(side) > plainMatches(side);
    UnaryOperator<String> ofTop = affixed ? MatrixLabels::target : UnaryOperator.identity();
    List<Label> rows = side(side, 0, label -> affixed ? without(FROM, label) : label);
    Set<String> states = new HashSet<>();
    rows.forEach(row -> states.add(StateLabels.key(row.text, sheet.separator())));
    List<Column> columns = new ArrayList<>();
    for (Column column : sheet.columns()) {
      boolean unnamed = column.name().isEmpty();
      if (column.equals(side) || column.isSpacer() || (unnamed && column.position() == 0)) {
        continue;
      }
      String key = StateLabels.key(ofTop.apply(column.name()), sheet.separator());
      if ((unnamed || !states.contains(key)) && column.holdsOnlyWords()) {
        notes.add("left out " + column.title() + ", which has no row and no numbers");
      } else if (unnamed) {
        throw sheet.headerFailure(
            column.title() + " has no state above it", "label it, or remove it");
      } else {
        columns.add(column);
      }
    }
    if (columns.stream().allMatch(Column::holdsOnlyWords)) {
      throw sheet.headerFailure(
          "no column holds numbers, or the header is missing",
          "start a list of moves with a header such as `from,to`");
    }
    List<Label> top = top(columns, ofTop);
    // R and pandas number the rows and columns of any table that has no names.
    if (corner.isEmpty() && rows.size() > top.size() && counts(texts(rows)) && counts(texts(top))) {
      throw sheet.headerFailure(
          "this table has numbers for labels, and more rows than columns",
          "give a matrix a column for each state, or name the columns of a list of moves with"
              + " `from`, `to` and `weight`");
    }
    return new MatrixLabels(rows, top);
  }

  /** The labels of a square of numbers that has them on one side or on none, or else null. */
  static @Nullable MatrixLabels byPosition(Sheet sheet) {
    List<Column> all = sheet.columns();
    Column first = all.get(0);
    boolean named = sheet.preamble().hasNames();
    boolean hasSide =
        all.size() == sheet.rows() + 1
            || (!named && !CsvChain.isWeight(first.text(sheet.rows() - 1)));
    List<Column> columns = all.subList(hasSide ? 1 : 0, all.size());
    int firstRow = sheet.rows() - columns.size();
    if (firstRow < 0
        || firstRow > (named ? 0 : 1)
        || columns.stream().anyMatch(Column::holdsOnlyWords)) {
      return null;
    }
    List<String> top = new ArrayList<>();
    for (Column column : columns) {
      top.add(
          named ? column.name() : firstRow == 1 ? column.text(0) : Integer.toString(top.size()));
    }
    List<String> side =
        hasSide ? texts(side(first, firstRow, UnaryOperator.identity())) : List.of();
    boolean topCounts = counts(top.stream().map(label -> without(NUMBERED, label)).toList());
    List<String> states;
    if (top.contains("") || (!named && !topCounts)) {
      return null;
    } else if (!hasSide || (named && first.name().isEmpty() && counts(side))) {
      states = top;
    } else if (topCounts && (counts(side) || !side.stream().allMatch(CsvChain::isWeight))) {
      states = side;
    } else {
      return null;
    }
    var labels = new MatrixLabels(new ArrayList<>(), new ArrayList<>());
    for (int k = 0; k < states.size(); k++) {
      labels.rows.add(new Label(firstRow + k, states.get(k)));
      labels.columns.add(new Label(columns.get(k).position(), states.get(k)));
    }
    return labels;
  }

  /** Whether the first row and the first column of a square of numbers could be its labels. */
  static boolean mayHaveNumberInCorner(Sheet sheet) {
    List<Column> all = sheet.columns();
    return all.size() > 2
        && all.size() == sheet.rows()
        && CsvChain.isWeight(all.get(0).text(0))
        && counts(all.stream().skip(1).map(column -> column.text(0)).toList())
        && counts(texts(side(all.get(0), 1, UnaryOperator.identity())));
  }

  /** Whether these texts count up from 0 or from 1, as the numbers of rows and columns do. */
  static boolean counts(List<String> texts) {
    for (int first = 0; first <= 1; first++) {
      boolean counting = true;
      for (int k = 0; k < texts.size() && counting; k++) {
        BigDecimal number = NumberParser.parse(texts.get(k), '.');
        counting = number != null && number.compareTo(BigDecimal.valueOf(first + (long) k)) == 0;
      }
      if (counting) {
        return true;
      }
    }
    return false;
  }

  static List<String> texts(List<Label> labels) {
    return labels.stream().map(Label::text).toList();
  }

  private static List<Label> side(Column column, int firstRow, UnaryOperator<String> state) {
    List<Label> labels = new ArrayList<>();
    for (int row = firstRow; row < column.sheet().rows(); row++) {
      labels.add(new Label(row, state.apply(column.text(row))));
    }
    return labels;
  }

  private static List<Label> top(List<Column> columns, UnaryOperator<String> state) {
    List<Label> labels = new ArrayList<>();
    for (Column column : columns) {
      labels.add(new Label(column.position(), state.apply(column.name())));
    }
    return labels;
  }
}
