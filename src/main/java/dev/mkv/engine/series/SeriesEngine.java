package dev.mkv.engine.series;

import dev.mkv.query.Engine;
import dev.mkv.query.Question;

/** Answers questions about a chain on a line whose answers are sums of series. */
public final class SeriesEngine implements Engine {
  @Override
  public boolean appliesTo(Question<?> question) {
    return question.model().isInfinite() && !question.readsStep();
  }
}
