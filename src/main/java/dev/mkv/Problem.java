package dev.mkv;

import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.show.ErrorReport;
import dev.mkv.show.JsonReport;

/** One error in a script or its data. */
public final class Problem {
  private final ScriptError error;
  private final Source script;

  Problem(ScriptError error, Source script) {
    this.error = error;
    this.script = script;
  }

  /** The name of the script, or of the imported file, in which it lies. */
  public String file() {
    return error.span().source().name();
  }

  /** Its line, counted from 1. */
  public int line() {
    return error.span().line();
  }

  /** Its column, counted from 1. */
  public int column() {
    return error.span().column();
  }

  /** What is wrong. */
  public String cause() {
    return error.reason();
  }

  /** What to do about it. */
  public String remedy() {
    return error.remedy();
  }

  /** As {@code mkv run} prints it, with the source line marked. */
  public String text() {
    return ErrorReport.of(error);
  }

  /** As {@code mkv run --json} prints it. */
  public String json() {
    return JsonReport.error(error, script);
  }
}
