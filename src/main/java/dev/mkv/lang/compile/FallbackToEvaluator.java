package dev.mkv.lang.compile;

/** Thrown by compiled code that leaves a state to the evaluator. */
final class FallbackToEvaluator extends RuntimeException {
  private static final long serialVersionUID = 1L;

  FallbackToEvaluator() {
    super(null, null, false, false);
  }
}
