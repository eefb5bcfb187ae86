package dev.mkv.engine.lattice;

import dev.mkv.query.Engine;
import dev.mkv.query.Question;

/** Answers questions about a walk that takes the same steps at every point of a lattice. */
public final class LatticeEngine implements Engine {
  @Override
  public boolean appliesTo(Question<?> question) {
    return question.model().isInfinite() && !question.readsStep();
  }
}
