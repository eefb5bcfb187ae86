package dev.mkv.query;

import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.TermCache;
import java.nio.file.Path;
import java.util.Arrays;

/** Makes the parts of questions from the names of a chain, with no query in between. */
public final class TestQuestions {
  public static final Span NOWHERE = new Source("test", "test", Path.of(".")).span();

  private TestQuestions() {}

  public static Quantity quantity(Model model, String name) {
    return Quantity.named(model, name, NOWHERE);
  }

  public static StateCondition states(long... members) {
    return StateCondition.among(Arrays.stream(members).mapToObj(Value::of).toList());
  }

  public static StartingPoint at(Model model, long state) {
    return StartingPoint.given(
        model,
        NOWHERE,
        () -> SparseDistribution.at(model.valuationOf(Value.of(state))),
        () -> TermCache.Key.of(Value.of(state)));
  }

  public static Question.Arrival passage(Model model, long from, StateCondition target) {
    return new Question.Arrival(
        model, at(model, from), target, StateCondition.NONE, Question.Arrival.Kind.PASSAGE);
  }
}
