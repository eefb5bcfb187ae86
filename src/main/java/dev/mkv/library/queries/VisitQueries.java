package dev.mkv.library.queries;

import static dev.mkv.library.call.Builtin.query;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Matrix;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Examples;
import dev.mkv.library.call.Invocation;
import dev.mkv.model.ListedChain;
import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.query.Question;
import dev.mkv.query.StateCondition;
import java.util.Arrays;
import java.util.List;

/** Queries about how long a chain stays, when it comes back, and how often. */
public final class VisitQueries {
  private VisitQueries() {}

  public static List<Builtin> all() {
    return List.of(
        query("return")
            .onAnyChain()
            .clauses(Invocation.FROM, PassageQueries.TO)
            .with(Trait.GIVES_NONNEGATIVE)
            .help(
                "The law of the first time back in the target: from step 1 on, or in continuous"
                    + " time after leaving it. A set is started from the stationary law on it,"
                    + " unless `from` gives a start in it.")
            .example(Examples.WEATHER + "return to dry")
            .typed(
                site -> new Type.Law(site.chain().clock()),
                call -> timeLaw(call, call.condition("to"), Question.Arrival.Kind.RETURN)),
        query("sojourn")
            .onAnyChain()
            .clauses(Invocation.FROM, Signature.Parameter.of("at", Signature.Role.STATES))
            .with(Trait.GIVES_NONNEGATIVE)
            .help(
                "The law of the length of a stay. A set is entered as in the stationary regime,"
                    + " unless `from` gives a start in it.")
            .example(Examples.QUEUE + "sojourn at n > 0")
            .typed(
                site -> new Type.Law(site.chain().clock()),
                call ->
                    timeLaw(call, call.condition("at").complement(), Question.Arrival.Kind.EXIT)),
        query("visits")
            .clauses(Invocation.FROM)
            .with(Trait.GIVES_NONNEGATIVE)
            .help(
                "`[s]` is the expected number of visits to s, time 0 included, or in continuous"
                    + " time the time spent there. It is `inf` at a recurrent state that can be"
                    + " reached.")
            .example(Examples.RUIN + "visits from 2")
            .typed(
                VisitQueries::tableType,
                call -> call.ask(new Question.Visits(call.model(), call.start(), false))),
        query("invariant")
            .clauses(Signature.Parameter.of("from", Signature.Role.START))
            .with(Trait.GIVES_NONNEGATIVE)
            .help(
                "`[s]` is the expected number of visits to s, or the time spent there, from one"
                    + " visit to a recurrent state until the next. It is an invariant measure.")
            .example(Examples.WEATHER + "invariant from dry")
            .typed(
                VisitQueries::tableType,
                call -> call.ask(new Question.Visits(call.model(), call.start(), true))),
        query("fundamental")
            .help(
                "The matrix of `visits` among the transient states. Of an irreducible chain it is"
                    + " the inverse of I - P + 1π, or in continuous time of 1π - Q.")
            .example(Examples.RUIN + "fundamental")
            .typed(StructureQueries::matrixType, VisitQueries::fundamental));
  }

  private static Value timeLaw(Invocation call, StateCondition target, Question.Arrival.Kind kind) {
    return call.ask(
            new Question.Arrival(call.model(), call.start(), target, StateCondition.NONE, kind))
        .law();
  }

  private static Type tableType(CallSite site) {
    return new Type.Keyed("table by state", List.of(site.chain().state()), Type.REAL);
  }

  private static Value fundamental(Invocation call) {
    ListedChain chain = call.everyRow();
    ChainAnalysis analysis = chain.analysis();
    ClassStructure structure = analysis.structure();
    if (structure.classCount() == 1) {
      return new Matrix(
          "a matrix",
          chain.states(),
          chain.model()::indexOf,
          (i, j) -> Value.of(analysis.regime().fundamental(i, j)));
    }
    int[] transientStates = structure.transientStates();
    if (transientStates.length == 0) {
      throw new Failure(
          chain.model().title()
              + " has no fundamental matrix: it is not irreducible, and has no transient state",
          "ask about one of its `classes`, with `restrict`");
    }
    return new Matrix(
        "a matrix",
        chain.states(transientStates).items(),
        state -> placeAmong(transientStates, chain, state),
        (i, j) ->
            Value.of(analysis.visits(InitialLaw.at(transientStates[i])).to(transientStates[j])));
  }

  private static int placeAmong(int[] transientStates, ListedChain chain, Value state) {
    int place = Arrays.binarySearch(transientStates, chain.model().indexOf(state));
    if (place < 0) {
      throw new Failure(
          Notation.of(state) + " is recurrent, and this matrix has only the transient states",
          "name a transient state, or ask `visits`");
    }
    return place;
  }
}
