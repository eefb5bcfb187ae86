package dev.mkv.model.derived;

import dev.mkv.chain.Explorer;
import dev.mkv.chain.RowEdits;
import dev.mkv.model.GuardedCommands;
import dev.mkv.model.Model;
import dev.mkv.model.Rewrites;
import dev.mkv.model.Transitions;
import dev.mkv.model.VariantModel;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import java.util.Optional;
import java.util.function.Function;

/**
 * A discrete chain that stays put with probability 1/2, and else moves as its base: (I + P) / 2.
 */
final class LazyModel extends VariantModel {
  LazyModel(Model base) {
    super(base, "lazy " + named(base));
  }

  @Override
  public Transitions row(long[] digits, Function<long[], Transitions> rows) {
    Transitions row = rows.apply(digits);
    Real two = Real.of(2);
    return new Transitions(
        row.moves().dividedBy(two), row.stay().plus(Rational.ONE).dividedBy(two));
  }

  @Override
  protected Optional<GuardedCommands> rewrite(GuardedCommands commands) {
    return Rewrites.lazy(commands);
  }

  @Override
  protected boolean keepsMoves() {
    return true;
  }

  @Override
  public Explorer explorer(double rows) {
    return editing(rows, RowEdits::makeLazy);
  }
}
