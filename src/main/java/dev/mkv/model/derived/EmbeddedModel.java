package dev.mkv.model.derived;

import dev.mkv.chain.Explorer;
import dev.mkv.chain.RowEdits;
import dev.mkv.chain.Time;
import dev.mkv.model.GuardedCommands;
import dev.mkv.model.Model;
import dev.mkv.model.Rewrites;
import dev.mkv.model.Spread;
import dev.mkv.model.Transitions;
import dev.mkv.model.VariantModel;
import dev.mkv.number.Rational;
import java.util.Optional;
import java.util.function.Function;

/** The discrete chain of another's jumps. A state that never moves is absorbing. */
final class EmbeddedModel extends VariantModel {
  EmbeddedModel(Model base) {
    super(base, "the jumps of " + named(base));
  }

  @Override
  public Time time() {
    return Time.DISCRETE;
  }

  @Override
  public Transitions row(long[] digits, Function<long[], Transitions> rows) {
    Spread moves = rows.apply(digits).moves();
    if (moves.size() == 0) {
      return Transitions.ABSORBING;
    }
    return new Transitions(
        moves.size() == 1 ? Spread.at(moves.states().get(0)) : moves.dividedBy(moves.sum()),
        Rational.ZERO);
  }

  @Override
  protected Optional<GuardedCommands> rewrite(GuardedCommands commands) {
    return Rewrites.embedded(commands);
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
