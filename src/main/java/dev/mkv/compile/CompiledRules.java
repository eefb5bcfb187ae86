package dev.mkv.compile;

import dev.mkv.base.Failure;
import dev.mkv.chain.Row;
import dev.mkv.syntax.ScriptError;

/** A chain's compiled rules, for one thread. */
public final class CompiledRules {

  private final Machine machine;
  private final RowWriter writer;

  CompiledRules(Machine machine, RowWriter writer) {
    this.machine = machine;
    this.writer = writer;
  }

  /** Writes a state's row, or returns false if the evaluator must. */
  public boolean write(long[] digits, Row row) {
    try {
      writer.start(digits, row);
      machine.rules(digits, writer);
      return writer.finish();
    } catch (Doubt | ArithmeticException | Failure | ScriptError leftToTheEvaluator) {
      return false;
    }
  }
}
