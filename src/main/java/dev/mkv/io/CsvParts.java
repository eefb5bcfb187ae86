package dev.mkv.io;

import dev.mkv.base.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads the parts of a CSV file side by side, or in one piece if they depend on one another. */
record CsvParts(FileBytes source, CsvDialect dialect, Preamble preamble, List<Column> kept) {
  CsvRows[] read() throws IOException {
    CsvRows[] parts = read(source.cuts());
    return standAlone(parts) ? parts : read(new long[1]);
  }

  private CsvRows[] read(long[] cuts) {
    CsvRows[] parts = new CsvRows[cuts.length];
    Parallel.forEach(
        parts.length,
        k -> {
          parts[k] = new CsvRows(preamble, kept, k == 0 ? preamble.lastLine() : 0, parts.length);
          try {
            parts[k].read(dialect, source.open(cuts, k));
          } catch (IOException broken) {
            throw new UncheckedIOException(broken);
          }
        });
    return parts;
  }

  /** False if a cut may have fallen inside quotes, or what the footer is depends on other parts. */
  private static boolean standAlone(CsvRows[] parts) {
    CsvRows last = parts[parts.length - 1];
    for (int k = 0; k < parts.length - 1; k++) {
      if (parts[k].fault() != null
          || last.rows(true) == 0
          || (parts[k].bearsOnFooter() && last.footer() > 0)) {
        return false;
      }
    }
    return true;
  }
}
