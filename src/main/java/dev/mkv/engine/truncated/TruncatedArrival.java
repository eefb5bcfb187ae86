package dev.mkv.engine.truncated;

import dev.mkv.lang.value.Distribution;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import dev.mkv.query.TimeDistribution;

/** A passage or an exit of an infinite or a vast chain, from a known start. */
record TruncatedArrival(Question.Arrival question, SparseDistribution from, Planner finite)
    implements ArrivalTime {
  @Override
  public Distribution law() {
    Model model = question.model();
    return new TimeDistribution(
        TruncatedPassage.passage(model, from, question.target()),
        model.time(),
        question.kind() == Question.Arrival.Kind.EXIT);
  }

  @Override
  public Real ever() {
    return new TruncatedHitting(question.model(), from, question.target(), question.avoided())
        .chance(true);
  }

  @Override
  public Real within(Real time) {
    if (question.avoided().isAbsent() && question.kind() == Question.Arrival.Kind.EXIT) {
      return law().cdf(time);
    }
    var horizon =
        new FiniteHorizon(
            question.model(), from, time, Stops.of(question.target(), question.avoided()));
    return horizon.settle(
        truncation -> {
          ListedChain part = truncation.chain();
          var onPart =
              new Question.Arrival(
                  part.model(),
                  question.start(),
                  question.target(),
                  question.avoided(),
                  question.kind());

          return new TruncatedValue(finite.answer(onPart).within(time), horizon.escape(truncation));
        });
  }
}
