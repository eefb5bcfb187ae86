package dev.mkv.io;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Writes rows of cells with commas. Texts must have been through {@link CellText#write}. */
public final class CsvOutput {
  private final CsvWriter writer;

  public CsvOutput(Writer out, List<String> header) {
    QuoteStrategy otherSeparators =
        new QuoteStrategy() {
          @Override
          public boolean quoteValue(int line, int field, String cell) {
            return cell.indexOf(';') >= 0 || cell.indexOf('|') >= 0;
          }
        };
    writer =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(otherSeparators)
            .build(out);
    row(header);
  }

  public void row(List<String> cells) {
    writer.writeRecord(cells);
  }

  public void finish() throws IOException {
    writer.flush();
  }
}
