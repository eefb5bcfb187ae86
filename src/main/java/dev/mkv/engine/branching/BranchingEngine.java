package dev.mkv.engine.branching;

import dev.mkv.query.Engine;
import dev.mkv.query.Question;

/** Answers questions about a branching process from its generating function. */
public final class BranchingEngine implements Engine {
  @Override
  public boolean appliesTo(Question<?> question) {
    return question.model().isInfinite() && !question.readsStep();
  }
}
