package dev.mkv.model.rules;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.model.RowSum;
import java.util.List;

/** Where a row was written: in the rules that apply in its state. */
record RuleOrigin(ChainRules rules, ChainDefinition.Scaling scaling, List<Span> applied)
    implements RowSum.Origin {
  private static final int MAX_NOTES = 3;

  @Override
  public int decimals() {
    return rules.dynamics.decimals();
  }

  @Override
  public int width() {
    return rules.matrix == null ? 0 : rules.matrix.size();
  }

  @Override
  public boolean looksTransposed(double gap) {
    return rules.matrix != null && rules.matrix.columnsSumTo(1, gap);
  }

  @Override
  public RowSum.Advice advice() {
    return new RowSum.Advice(
        "declare it `absorbing`",
        "divide them by 100, or add the line `normalize`",
        "add the line `rounded`",
        "add the line `normalize`",
        "add the missing moves, or a branch with the weight `rest`",
        "declare a `continuous chain`");
  }

  @Override
  public ScriptError error(String reason, String remedy) {
    var error = new ScriptError(applied.get(0), reason, remedy);
    for (Span other : applied.subList(1, Math.min(applied.size(), 1 + MAX_NOTES))) {
      error = error.withNote(other, "this rule applies there too");
    }
    return error;
  }
}
