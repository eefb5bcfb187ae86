package dev.mkv.library.queries;

import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A clause that gives one time or a list of times. With a list, the query answers with a table. */
final class Horizons {
  private final Invocation call;
  private final Value given;
  private final List<Real> times;

  Horizons(Invocation call, String clause) {
    this.call = call;
    given = call.value(clause);
    times =
        Lists.mapped(
            given instanceof Sequence ? given.items() : List.of(given),
            time -> call.time(clause, time));
  }

  /** The optional clause of this name. */
  static Signature.Parameter clause(String name) {
    return Signature.Parameter.of(name, Signature.Role.TIMES).optional();
  }

  /** The type of a query with such a clause, given the type of its answer at a single time. */
  static Type type(CallSite site, String clause, Type answer) {
    return site.has(clause) && site.type(clause) instanceof Type.ListOf
        ? new Type.ListOf(
            Type.Fields.of(columns(site.chain().time(), site.name()), site.chain().clock(), answer))
        : answer;
  }

  private static List<String> columns(TimeKind time, String answer) {
    return List.of(time == TimeKind.DISCRETE ? "step" : "time", answer);
  }

  List<Real> times() {
    return times;
  }

  Real latest() {
    return times.stream().max(Reals::compareGuesses).orElse(Rational.ZERO);
  }

  /** The answer at the one time, or the table. The times are asked in rising order. */
  Value tabulate(Function<Real, Value> answer) {
    if (!(given instanceof Sequence)) {
      return answer.apply(times.get(0));
    }
    Value[] answers = new Value[times.size()];
    IntStream.range(0, times.size())
        .boxed()
        .sorted(Comparator.comparing(times::get, Reals::compareGuesses))
        .forEachOrdered(k -> answers[k] = answer.apply(times.get(k)));
    List<String> columns = columns(call.model().time(), call.term().builtin().name());
    List<Value> written = given.items();
    return Value.of(
        Lists.lazy(answers.length, k -> RecordValue.of(columns, written.get(k), answers[k])));
  }
}
