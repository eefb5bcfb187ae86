package dev.mkv.lang.value;

import java.util.List;

/** A value that is more than plain data, such as a distribution, and says how it is shown. */
public interface Reportable extends Value {
  /** A few words that stand for it inside a list or a message. */
  String title();

  /** What a person reads. */
  List<ReportBlock> report();

  /** What a program reads: numbers, strings, lists and records. */
  Value data();
}
