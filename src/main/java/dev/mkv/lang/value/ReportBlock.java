package dev.mkv.lang.value;

import dev.mkv.base.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** A piece of a report, not yet laid out. */
public sealed interface ReportBlock {
  /** A line of prose. */
  record Remark(String text) implements ReportBlock {}

  /**
   * A table, of which only the head may be shown, so its rows should be lazy.
   *
   * @param header the columns' names, or none
   * @param remainder what to say of the rows from a given one on, if they are left out
   */
  record Table(List<String> header, List<List<Value>> rows, IntFunction<String> remainder)
      implements ReportBlock {
    /** A table whose rows are each a {@code noun}. */
    public Table(List<String> header, List<List<Value>> rows, String noun) {
      this(header, rows, shown -> Words.count(rows.size() - shown, "more " + noun));
    }
  }

  /** Names and their values, one a line. */
  static ReportBlock facts(RecordValue facts) {
    List<List<Value>> rows = new ArrayList<>();
    for (int k = 0; k < facts.names().size(); k++) {
      rows.add(List.of(Value.of(facts.names().get(k)), facts.values().get(k)));
    }
    return new Table(List.of(), rows, "line");
  }

  /** The line that gives the conditions under which a formula holds. */
  static ReportBlock provided(List<String> conditions) {
    return new Remark("if " + String.join(" and ", conditions));
  }
}
