package dev.mkv.model.derived;

import dev.mkv.chain.Time;
import dev.mkv.check.Term;
import dev.mkv.eval.Env;
import dev.mkv.eval.StateSpace;
import dev.mkv.model.DerivedModel;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.Transitions;
import dev.mkv.model.declared.DeclaredModel;
import dev.mkv.value.Unknown;
import java.util.Optional;

/**
 * Stands for a chain that is made from one with an unknown parameter. A script can name it, and
 * {@code exact} makes it again with a symbol for the parameter. Any other use fails as its base
 * does, by saying which parameter has no value.
 */
public final class PendingModel extends DerivedModel {
  private final Model base;
  private final Time time;

  /** Takes a base of which {@link #lacksValues} holds. */
  public PendingModel(Model base, String title, Time time) {
    super(base, title);
    this.base = base;
    this.time = time;
  }

  /** Whether a chain, or one that it is made from, has an unknown parameter. */
  public static boolean lacksValues(Model model) {
    return model instanceof PendingModel
        || (model instanceof DeclaredModel declared
            && declared.parameters().containsValue(Unknown.PARAMETER));
  }

  @Override
  public Time time() {
    return time;
  }

  @Override
  public StateSpace space() {
    return base.space();
  }

  @Override
  public Term meaning(String name) {
    return base.meaning(name);
  }

  @Override
  public Transitions row(long[] digits) {
    return base.row(digits);
  }

  @Override
  public Optional<SparseDistribution> start() {
    return base.start();
  }

  @Override
  public Env env() {
    return base.env();
  }
}
