package dev.mkv.engine.truncated;

import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.infinite.LineSegment;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.AbsorptionAnswer;
import dev.mkv.query.EndingChances;
import dev.mkv.query.StateCondition;
import dev.mkv.query.TimeDistribution;
import java.util.List;

/** Where an infinite chain is absorbed. It may also escape to infinity and never be absorbed. */
record TruncatedAbsorption(Model model, SparseDistribution from, List<List<Value>> classes)
    implements AbsorptionAnswer {
  /** Fails as {@link Undecided} unless all the closed classes that it can end in are found. */
  static TruncatedAbsorption of(Model model, SparseDistribution from) {
    Truncation truncation =
        TruncatedHitting.classified(TruncatedHitting.line(model, from))
            .focus()
            .on(from.states())
            .truncation()
            .withAllWaysOut();
    ListedChain chain = truncation.chain();
    LineSegment segment = truncation.segment();
    List<List<Value>> classes =
        Lists.mapped(
            segment.closedClasses(),
            each -> List.copyOf(chain.states(chain.analysis().structure().states(each)).items()));
    var ending = new TruncatedAbsorption(model, from, classes);
    if (classes.isEmpty() || !segment.alwaysEnds(ending.all().in(chain))) {
      throw new Undecided("not every state leads to a finite closed class");
    }
    return ending;
  }

  private StateCondition all() {
    return StateCondition.among(classes.stream().flatMap(List::stream).toList());
  }

  @Override
  public TimeDistribution time() {
    return new TimeDistribution(TruncatedPassage.passage(model, from, all()), model.time());
  }

  private Real chanceOf(List<Value> states) {
    return new TruncatedHitting(model, from, StateCondition.among(states), StateCondition.NONE)
        .chance(true);
  }

  @Override
  public Reportable into() {
    return new EndingChances(model, classes, this::chanceOf);
  }
}
