package dev.mkv.model.derived;

import dev.mkv.chain.Explorer;
import dev.mkv.chain.RowEdits;
import dev.mkv.chain.Time;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.Transitions;
import dev.mkv.model.VariantModel;
import dev.mkv.model.far.FarStates;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.Rewrites;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.number.Rational;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The discrete chain of another's jumps. A state that never moves is absorbing. */
final class EmbeddedModel extends VariantModel implements RuleBased {
  EmbeddedModel(Model base) {
    super(base, "the jumps of " + named(base));
  }

  @Override
  public Time time() {
    return Time.DISCRETE;
  }

  @Override
  public Transitions row(long[] digits, Function<long[], Transitions> rows) {
    SparseDistribution moves = rows.apply(digits).moves();
    if (moves.size() == 0) {
      return Transitions.ABSORBING;
    }
    return new Transitions(
        moves.size() == 1
            ? SparseDistribution.at(moves.states().get(0))
            : moves.dividedBy(moves.sum()),
        Rational.ZERO);
  }

  @Override
  public @Nullable ChainRules rules() {
    return RuleBased.rewritten(base, this, Rewrites::embedded);
  }

  @Override
  protected String describeRecurrence() {
    return FarStates.of(this).recurrence().describe();
  }

  @Override
  protected boolean keepsMoves() {
    return true;
  }

  @Override
  public Explorer explorer(double rows) {
    return editing(rows, RowEdits::keepJumps);
  }
}
