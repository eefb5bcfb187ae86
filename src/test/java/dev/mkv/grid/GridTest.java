package dev.mkv.grid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mkv.Mkv;
import dev.mkv.MkvException;
import dev.mkv.Session;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every query, of every kind of chain, evaluated every way, has the textbook's answer or one of the
 * refusals in {@code refusals.txt}. So that an excuse cannot hide a fault, each of its words must
 * be needed, none covers the making of a chain, and each column must answer as many cells as {@code
 * answered.txt} says. {@code -Dgrid=all} also asks all the slow cells.
 */
class GridTest {
  private static final int SLOW_CELLS_FOR_ONE_ASKED =
      "all".equals(System.getProperty("grid")) ? 1 : 29;

  private final List<String> faults = new ArrayList<>();

  /** The cells that each row has excused, and the slow ones that it covers and were not asked. */
  private final Map<Refusal, List<Cell>> excused = new LinkedHashMap<>();

  private int slowCells;

  @Test
  void eachCellIsRightOrJustlyRefused(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("walk.csv"), Kind.WALK_FILE);
    Files.writeString(folder.resolve("triples.csv"), Kind.TRIPLES_FILE);
    rows("refusals.txt").forEach(row -> excused.put(Refusal.of(row), new ArrayList<>()));
    List<String> answered = rows("answered.txt");
    assertEquals(Kind.ALL.size(), answered.size());
    for (int k = 0; k < Kind.ALL.size(); k++) {
      askAll(Kind.ALL.get(k), answered.get(k), folder);
    }
    excused.forEach(
        (row, cells) -> {
          if (!row.idleWords(cells).isEmpty()) {
            faults.add("no cell needs " + row.idleWords(cells) + " in the excuse: " + row.cause());
          }
        });
    assertEquals("", String.join("\n", faults));
  }

  private static List<String> rows(String file) throws IOException {
    try (InputStream table = Objects.requireNonNull(GridTest.class.getResourceAsStream(file))) {
      return new String(table.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    }
  }

  /** Takes the kind's row of {@code answered.txt}. */
  private void askAll(Kind kind, String expected, Path folder) {
    Iterator<String> fewest = List.of(expected.split(" \\| ", -1)[1].split(" ", -1)).iterator();
    var found = new StringJoiner(" ", kind.name() + " | ", "");
    boolean fewer = false;
    for (Way way : Way.values()) {
      Session session = Mkv.create().withFilesIn(folder).session();
      session.eval(Kind.FAMILIES);
      int answered = 0;
      try {
        answered = kind.has(way) ? answered(new Column(session, kind, way)) : 0;
      } catch (MkvException unmade) {
        faults.add(kind.name() + ", " + way + ": the chain cannot be made: " + unmade.getMessage());
      }
      found.add(String.valueOf(answered));
      fewer |= answered < Integer.parseInt(fewest.next());
    }
    if (fewer) {
      faults.add("fewer cells are answered: " + found + ", in place of " + expected);
    }
  }

  /** Asks a column, and counts the right answers in the cells that are not slow. */
  private int answered(Column column) {
    int answered = 0;
    for (Query query : Query.ALL) {
      Cell cell = column.cell(query);
      if (!isSlow(cell)) {
        answered += isRight(column, cell) ? 1 : 0;
      } else if (slowCells++ % SLOW_CELLS_FOR_ONE_ASKED == 0) {
        isRight(column, cell);
      } else {
        excused.keySet().stream().filter(row -> row.covers(cell)).forEach(row -> note(row, cell));
      }
    }
    return answered;
  }

  /** These search for an end to the chain, in another arithmetic, before they refuse. */
  private static boolean isSlow(Cell cell) {
    return cell.kind().is("infinite")
        && cell.way() != Way.PLAIN
        && cell.way() != Way.ESTIMATE
        && (cell.query().is("longrun") || cell.query().is("endless"));
  }

  /** A refusal may have an excuse, and a wrong answer never has one. */
  private boolean isRight(Column column, Cell cell) {
    try {
      column.check(cell.query());
      return true;
    } catch (MkvException refused) {
      excuse(cell, refused.problems().get(0).cause());
    } catch (Column.Undecided undecided) {
      excuse(cell, "unknown");
    } catch (AssertionError wrong) {
      faults.add(cell + ": " + wrong.getMessage());
    }
    return false;
  }

  private void excuse(Cell cell, String cause) {
    Optional<Refusal> excuse =
        excused.keySet().stream().filter(row -> row.excuses(cell, cause)).findFirst();
    excuse.ifPresentOrElse(row -> note(row, cell), () -> faults.add(cell + ": " + cause));
  }

  private void note(Refusal row, Cell cell) {
    Objects.requireNonNull(excused.get(row)).add(cell);
  }
}
