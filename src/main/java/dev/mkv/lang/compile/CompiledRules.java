package dev.mkv.lang.compile;

import dev.mkv.base.Failure;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.numeric.chain.RowBuffer;

/** A chain's compiled rules, for one thread. */
public final class CompiledRules {

  private final CompiledCode compiled;
  private final RowWriter writer;

  CompiledRules(CompiledCode compiled, RowWriter writer) {
    this.compiled = compiled;
    this.writer = writer;
  }

  /** Tells a listener of each move in the rows that are written from now on. */
  public void listen(MoveListener listener) {
    writer.listen(listener);
  }

  /** Writes a state's row, or returns false if the evaluator must. */
  public boolean write(long[] valuation, RowBuffer row) {
    try {
      writer.start(valuation, row);
      compiled.rules(valuation, writer);
      return writer.finish();
    } catch (FallbackToEvaluator | ArithmeticException | Failure | ScriptError leftToTheEvaluator) {
      return false;
    }
  }
}
