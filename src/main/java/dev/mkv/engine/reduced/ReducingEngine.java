package dev.mkv.engine.reduced;

import dev.mkv.model.Model;
import dev.mkv.query.Engine;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import java.util.function.Supplier;

/** An engine that answers about an infinite chain by putting simpler questions to its planner. */
abstract class ReducingEngine implements Engine {
  private final Supplier<Planner> planner;
  private final Class<? extends Model> kind;

  /** Takes the planner that it is part of, and the kind of chain to which it applies. */
  ReducingEngine(Supplier<Planner> planner, Class<? extends Model> kind) {
    this.planner = planner;
    this.kind = kind;
  }

  final Planner planner() {
    return planner.get();
  }

  @Override
  public final boolean appliesTo(Question<?> question) {
    return !question.readsStep()
        && kind.isInstance(question.model())
        && question.model().isInfinite();
  }
}
