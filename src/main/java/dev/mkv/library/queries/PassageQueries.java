package dev.mkv.library.queries;

import static dev.mkv.library.call.Builtin.query;

import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Examples;
import dev.mkv.library.call.Invocation;
import dev.mkv.query.AbsorptionAnswer;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.Question;
import java.util.List;

/** Queries about whether, where and when a chain arrives. */
public final class PassageQueries {
  static final Signature.Parameter TO = Signature.Parameter.of("to", Signature.Role.STATES);

  private PassageQueries() {}

  public static List<Builtin> all() {
    return List.of(
        query("reach")
            .clauses(
                Invocation.FROM,
                TO,
                Signature.Parameter.of("avoiding", Signature.Role.STATES).optional(),
                Horizons.clause("within"))
            .with(Trait.HAS_OPTIMUM, Trait.GIVES_PROBABILITY)
            .help(
                "The probability of ever being in the target, time 0 included. `within` sets a"
                    + " deadline, and `avoiding` fails the paths that meet other states first. A"
                    + " list of deadlines gives a table.")
            .example(Examples.RUIN + "reach from 2 to N")
            .typed(site -> Horizons.type(site, "within", Type.REAL), PassageQueries::reach),
        query("passage")
            .onAnyChain()
            .clauses(Invocation.FROM, TO)
            .with(Trait.HAS_OPTIMUM, Trait.GIVES_NONNEGATIVE)
            .help(
                "The law of the first time in the target, time 0 included. `[inf]` is the chance of"
                    + " never, and if that is not 0 the mean is `inf`. In continuous time `[t]` is"
                    + " the density, for t above 0.")
            .example(Examples.WEATHER + "passage from wet to dry")
            .typed(site -> new Type.Law(site.chain().clock()), call -> passage(call).law()),
        query("absorb")
            .clauses(Invocation.FROM)
            .help(
                "Where and when the chain ends. `.into[s]` is the probability of ending in the"
                    + " closed class of s, and `.time` is the law of the time to get to one.")
            .example(Examples.RUIN + "absorb from 2")
            .typed(
                site -> absorbType(site.chain()),
                call -> call.ask(new Question.Absorption(call.model(), call.start()))));
  }

  private static ArrivalTime passage(Invocation call) {
    return call.ask(
        new Question.Arrival(
            call.model(),
            call.start(),
            call.condition("to"),
            call.condition("avoiding"),
            Question.Arrival.Kind.PASSAGE));
  }

  private static Value reach(Invocation call) {
    ArrivalTime arrival = passage(call);
    return call.has("within")
        ? new Horizons(call, "within").tabulate(time -> Value.of(arrival.within(time)))
        : Value.of(arrival.ever());
  }

  private static Type absorbType(Type.Chain chain) {
    Type into = new Type.Keyed("table of endings", List.of(chain.state()), Type.REAL);
    return new Type.Answer(
        "answer of `absorb`",
        Type.Fields.of(AbsorptionAnswer.FIELDS, into, new Type.Law(chain.clock())));
  }
}
