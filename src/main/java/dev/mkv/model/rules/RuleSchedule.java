package dev.mkv.model.rules;

import dev.mkv.model.ExactRow;
import dev.mkv.model.ModelSuccessors;
import dev.mkv.model.RowSchedule;
import dev.mkv.model.StepDependence;
import dev.mkv.numeric.chain.RowBuffer;
import org.jspecify.annotations.Nullable;

/** The schedule of a declared chain. Its rules are compiled once enough rows have been read. */
public final class RuleSchedule extends RowSchedule {
  /**
   * Compiled rules are set aside for a while once the rows that they left to the evaluator
   * outnumber those that they wrote by this many.
   */
  private static final int MAX_MISSES = 8;

  private final ChainRules rules;
  private final StepDependence dependence;

  /** A state's valuation and then the step, as the compiled rules read them. */
  private final long[] moment;

  private ModelSuccessors.@Nullable Shortcut shortcut;
  private long misses;
  private long step;
  private double rowsSoFar;
  private double nextTry = 500;

  public RuleSchedule(ChainRules rules) {
    super(rules.model);
    this.rules = rules;
    dependence =
        new StepDependence(rules.evaluator, rules.env, rules.dynamics.step(), rules.terms());
    moment = new long[rules.space.packing().cells() + 1];
  }

  @Override
  protected boolean turnTo(long now) {
    step = now;
    moment[moment.length - 1] = now;
    return dependence.turnTo(now);
  }

  @Override
  protected void jumpTo(long now) {
    step = now;
    moment[moment.length - 1] = now;
    misses = 0;
  }

  @Override
  protected void expect(int rows) {
    rowsSoFar += rows;
    if (rowsSoFar >= nextTry) {
      nextTry = 4 * rowsSoFar;
      misses = Math.min(misses, 0);
      shortcut =
          shortcut != null ? shortcut : new RuleCompilation(rules).withStep(rowsSoFar).orElse(null);
    }
  }

  @Override
  protected ExactRow row(long[] valuation) {
    return new RowReader(rules, valuation, step).row();
  }

  @Override
  public boolean quickly(long[] valuation, RowBuffer row) {
    if (shortcut == null || misses > MAX_MISSES) {
      return false;
    }
    System.arraycopy(valuation, 0, moment, 0, valuation.length);
    boolean written = shortcut.write(moment, row);
    misses += written ? -1 : 1;
    return written;
  }
}
