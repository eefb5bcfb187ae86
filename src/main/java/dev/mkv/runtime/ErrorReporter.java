package dev.mkv.runtime;

import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import java.util.List;

/** Turns errors into the exception that the public API throws. */
public interface ErrorReporter {
  /** The exception for some errors, which were met in checking or running {@code script}. */
  RuntimeException report(List<ScriptError> errors, Source script);

  /** Whether an exception is one that it has made. */
  boolean isReport(RuntimeException thrown);
}
