package dev.mkv.io;

import java.util.List;

/**
 * What stands above the rows of a table.
 *
 * @param names the name of each column. All are empty if the file has no header.
 * @param line the line of the header, or of the first row if there is no header
 * @param titleRows how many rows of text, other than comments, stand above that line
 * @param commented whether comments stand above it
 */
record Preamble(List<String> names, char separator, long line, int titleRows, boolean commented) {
  boolean hasNames() {
    return names.stream().anyMatch(name -> !name.isEmpty());
  }

  /** The last line that holds no data. */
  long lastLine() {
    return hasNames() ? line : line - 1;
  }
}
