package dev.mkv.io;

import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.data.Counts;
import dev.mkv.numeric.real.Rational;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Reads transition counts, from any file that could hold a chain. */
public final class CountFile {
  private CountFile() {}

  /** Reads {@code file}, which messages call {@code shownName}. */
  public static Counts read(
      Path file, String shownName, ChainFile.Columns columns, Monitor monitor) {
    var options = new ChainFile.Options(WeightedGraph.Kind.COUNT, false, false, columns, Set.of());
    StoredMatrix matrix = ChainFile.read(file, shownName, options, monitor);
    Counts.Builder counts = Counts.builder(matrix.labels());
    for (int from = 0; from < matrix.labels().size(); from++) {
      for (int entry = matrix.start(from); entry < matrix.start(from + 1); entry++) {
        Rational count = matrix.exact(entry);
        if (!count.isWhole()) {
          throw matrix.failure(
              from,
              NumberWriter.exact(count) + " is not a count",
              "give whole numbers; a matrix of probabilities is read with `load`");
        }
        counts.add(from, matrix.target(entry), count.value());
      }
    }
    String read = "read counts between " + Words.count(matrix.labels().size(), "state");
    return counts
        .addNotes(List.of(read + " from " + matrix.file()))
        .addNotes(matrix.notes())
        .build();
  }
}
