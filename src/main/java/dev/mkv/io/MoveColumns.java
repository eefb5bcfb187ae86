package dev.mkv.io;

import dev.mkv.base.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a list of moves. A column has its role because the script gives it one, or because
 * its name says so.
 *
 * @param weight null if each row is one move
 */
record MoveColumns(Column from, Column to, @Nullable Column weight) {
  /** Names for the state that is left, and names for the state that is entered beside them. */
  private record Pair(List<String> from, List<String> to) {}

  /** The first pair settles the matter. Of the others, a file may have only one. */
  private static final List<Pair> ENDS =
      List.of(
          new Pair(List.of("from"), List.of("to")),
          new Pair(
              List.of("from", "source", "src", "origin"),
              List.of("to", "target", "dst", "dest", "destination")),
          new Pair(List.of("current", "state", "previous", "prev"), List.of("next")),
          new Pair(List.of("previous", "prev"), List.of("current", "state")),
          new Pair(List.of("before"), List.of("after")));

  private static final List<String> COUNT = List.of("count", "counts", "n", "freq", "frequency");
  private static final List<String> PROBABILITY = List.of("probability", "prob", "p", "percent");

  private static final List<String> WEIGHT =
      Stream.of(COUNT, PROBABILITY, List.of("weight", "rate", "value"))
          .flatMap(List::stream)
          .toList();

  /** What a name may have around the word for its role, as in FromNodeId or next_state. */
  private static final Pattern FILLER =
      Pattern.compile("^(state|transition)(?=.)|(?<=.)(state|status|node|nodeid|n?id)$");

  private static final Pattern PUNCTUATION = Pattern.compile("[ _.#-]");
  private static final Pattern POSITION = Pattern.compile("column [1-9]\\d{0,8}");

  /** Whether a script names a column by its place, as it must in a file with no header. */
  static boolean isPosition(String name) {
    return POSITION.matcher(name).matches();
  }

  /** Whether these names include one for each end of a move. */
  static boolean namesEnds(List<String> names) {
    return !ends(names).isEmpty();
  }

  /** Whether this is a name for the state that a move enters. */
  static boolean namesTarget(String name) {
    return role(name).equals("next") || ENDS.get(1).to.contains(role(name));
  }

  static boolean namesWeight(String name) {
    return WEIGHT.contains(role(name));
  }

  /** The word of a name that may give its column a role. */
  static String role(String name) {
    return FILLER.matcher(PUNCTUATION.matcher(Spelling.fold(name)).replaceAll("")).replaceAll("");
  }

  /** The positions of the two ends, for each way of reading the names. */
  private static List<List<Integer>> ends(List<String> names) {
    List<String> roles = names.stream().map(MoveColumns::role).toList();
    List<List<Integer>> found = new ArrayList<>();
    for (Pair pair : ENDS) {
      for (int from : positions(roles, pair.from)) {
        for (int to : positions(roles, pair.to)) {
          found.add(List.of(from, to));
        }
      }
      if (!found.isEmpty() && pair.equals(ENDS.get(0))) {
        break;
      }
    }
    return found;
  }

  /** The first two, which are enough to show that there is more than one. */
  private static List<Integer> positions(List<String> roles, List<String> wanted) {
    List<Integer> positions = new ArrayList<>();
    for (int k = 0; k < roles.size() && positions.size() < 2; k++) {
      if (wanted.contains(roles.get(k))) {
        positions.add(k);
      }
    }
    return positions;
  }

  /** The columns that the script or the header names. With no header, the ends come first. */
  static MoveColumns of(Sheet sheet, ChainFile.Options options) {
    return of(sheet, options, List.of());
  }

  /**
   * As {@link #of(Sheet, ChainFile.Options)}, where some columns have other roles, and so cannot be
   * the weight.
   */
  static MoveColumns of(Sheet sheet, ChainFile.Options options, List<Column> taken) {
    ChainFile.Columns given = options.columns();
    Column from = sheet.columns().get(0);
    Column to = sheet.columns().get(Math.min(1, sheet.columns().size() - 1));
    if (given.from() != null && given.to() != null) {
      from = column(sheet, given.from());
      to = column(sheet, given.to());
    } else if (sheet.preamble().hasNames()) {
      List<List<Integer>> ends = ends(sheet.preamble().names());
      if (ends.size() != 1) {
        throw sheet.headerFailure(
            "it is not clear which of " + sheet.columnNames() + " a move goes from and to",
            "name the two columns with `from = \"...\"` and `to = \"...\"`");
      }
      from = sheet.columns().get(ends.get(0).get(0));
      to = sheet.columns().get(ends.get(0).get(1));
    }
    String name = given.weight();
    Column weight =
        name == null
            ? weight(sheet, Stream.concat(Stream.of(from, to), taken.stream()).toList(), options)
            : name.isEmpty() ? null : column(sheet, name);
    if (from.equals(to) || from.equals(weight) || to.equals(weight)) {
      throw sheet.headerFailure(
          (to.equals(weight) ? to : from).title() + " is named for two purposes",
          "give each of `from`, `to` and `weight` its own column");
    }
    return new MoveColumns(from, to, weight);
  }

  static Column column(Sheet sheet, String name) {
    for (Column column : sheet.columns()) {
      if (column.name().isEmpty() && column.title().equals(name)) {
        return column;
      }
    }
    if (!sheet.preamble().hasNames()) {
      throw sheet.headerFailure(
          "the file has no header, and no " + Spelling.quote(name),
          "write \"column 1\" for the first of its "
              + Words.count(sheet.columns().size(), "column")
              + ", and so on");
    }
    return sheet.column(name);
  }

  private static @Nullable Column weight(
      Sheet sheet, List<Column> ends, ChainFile.Options options) {
    List<Column> others = new ArrayList<>(sheet.columns());
    others.removeAll(ends);
    // R and pandas write the numbers of the rows in a first column with no name.
    others.removeIf(
        column -> column.isSpacer() || (column.position() == 0 && column.name().isEmpty()));
    List<Column> named = named(others, options);
    if (named.size() == 1) {
      return named.get(0);
    }
    if (named.size() > 1) {
      throw sheet.headerFailure(
          "either " + named.get(0).title() + " or " + named.get(1).title() + " could be the weight",
          "name one of them with `weight = \"...\"`");
    }
    others.removeIf(Column::holdsOnlyWords);
    if (others.isEmpty() || (options.counts() && options.columns().from() != null)) {
      return null;
    }
    if (others.size() == 1 && options.kind() == WeightedGraph.Kind.PROBABILITY) {
      return others.get(0); // Each row must then sum to 1, which no other column does by chance.
    }
    Column doubtful = others.get(0);
    throw sheet.headerFailure(
        doubtful.title() + " may or may not hold the " + options.noun() + " of each move",
        "add `weight = \""
            + (doubtful.name().isEmpty() ? doubtful.title() : doubtful.name())
            + "\"` if it does, or `weight = \"\"` if each row is one move");
  }

  /** The columns named for just the kind of number that is read, or else for any weight. */
  private static List<Column> named(List<Column> columns, ChainFile.Options options) {
    List<String> fitting =
        switch (options.kind()) {
          case PROBABILITY -> PROBABILITY;
          case RATE -> List.of("rate");
          case COUNT -> COUNT;
          case WEIGHT -> List.of();
        };
    List<Column> named = withRole(columns, fitting);
    return named.isEmpty()
        ? withRole(columns, options.counts() ? List.of("weight") : WEIGHT)
        : named;
  }

  static List<Column> withRole(List<Column> columns, List<String> roles) {
    return columns.stream().filter(column -> roles.contains(role(column.name()))).toList();
  }
}
