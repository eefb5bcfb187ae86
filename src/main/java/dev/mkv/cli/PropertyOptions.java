package dev.mkv.cli;

import dev.mkv.PrismModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Which properties the command line asks of a PRISM model.
 *
 * @param file the property file, or nothing
 * @param written the text after {@code -pf}, or nothing
 * @param selected the names or numbers after {@code -prop}, or none for all
 */
record PropertyOptions(String file, String written, List<String> selected) {
  PropertyOptions {
    if (!file.isEmpty() && !written.isEmpty()) {
      throw new IllegalArgumentException("give a property file or `-pf`, but not both");
    }
  }

  boolean isEmpty() {
    return file.isEmpty() && written.isEmpty() && selected.isEmpty();
  }

  /** The model with these properties. */
  PrismModel of(PrismModel model) throws IOException {
    PrismModel asked =
        file.isEmpty() ? model.withProperties("-pf", written) : model.withProperties(Path.of(file));
    return selected.isEmpty() ? asked : asked.selecting(selected);
  }
}
