package dev.mkv.library.queries;

import static dev.mkv.library.call.Builtin.query;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Examples;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Question;
import java.util.List;

/** Queries about the limiting and the stationary behaviour of a chain. */
public final class LongRunQueries {
  private static final Signature.Parameter QUANTITY =
      Signature.Parameter.of("X", Signature.Role.QUANTITY);

  private LongRunQueries() {}

  public static List<Builtin> all() {
    return List.of(
        query("limit")
            .with(Trait.GIVES_PROBABILITY)
            .help(
                "The limit of `matrix after n`. A discrete chain has none if a closed class is"
                    + " periodic.")
            .example(Examples.RUIN + "limit")
            .typed(
                StructureQueries::matrixType, call -> call.ask(new Question.Limit(call.model()))),
        query("reversible")
            .help(
                "Whether some measure that is positive everywhere is in detailed balance. A finite"
                    + " chain with a transient state is not reversible.")
            .example(Examples.QUEUE + "reversible")
            .gives(Type.BOOL, call -> Value.of(StructureQueries.structure(call).reversible())),
        query("kemeny")
            .with(Trait.GIVES_NONNEGATIVE)
            .help(
                "Kemeny's constant: the mean passage time to a target drawn from the stationary"
                    + " law, which in an irreducible chain is the same from every start.")
            .example(Examples.WEATHER + "kemeny")
            .gives(Type.REAL, LongRunQueries::kemeny),
        query("autocorrelation", QUANTITY)
            .clauses(Signature.Parameter.of("after", Signature.Role.TIME))
            .help("The correlation between X now and X `after` a lag, in the stationary regime.")
            .example(Examples.WEATHER + "autocorrelation(state == wet) after 2")
            .gives(Type.REAL, LongRunQueries::autocorrelation),
        query("asymptotic_variance", QUANTITY)
            .help(
                "The limit of the variance of the sum of X over n steps, or of its integral over a"
                    + " time n, divided by n. An average over a long run has this variance over n.")
            .example(Examples.WEATHER + "asymptotic_variance(state == wet)")
            .gives(Type.REAL, LongRunQueries::asymptoticVariance));
  }

  private static Value kemeny(Invocation call) {
    ChainAnalysis analysis = call.everyRow().analysis();
    if (analysis.structure().classCount() > 1) {
      throw new Failure(
          call.model().title()
              + " has no Kemeny constant: it is not irreducible, so the mean time to a target"
              + " depends on the start",
          "ask about one of its closed `classes`, with `restrict`");
    }
    return Value.of(analysis.regime().kemeny());
  }

  private static Value autocorrelation(Invocation call) {
    Real lag = call.time("after", call.value("after"));
    return Value.of(call.ask(new Question.Correlation(call.model(), call.quantity("X"), lag)));
  }

  private static Value asymptoticVariance(Invocation call) {
    return Value.of(call.ask(new Question.LongRunVariance(call.model(), call.quantity("X"))));
  }
}
