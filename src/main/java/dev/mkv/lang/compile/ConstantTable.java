package dev.mkv.lang.compile;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The constants that compiled code refers to by index. Keeping the constants here, and out of the
 * bytecode, lets the members of a family share one class, and so the work of the JVM's own
 * compiler.
 */
final class ConstantTable {
  final StateSpace space;
  final Evaluator evaluator;
  final Env env;
  final List<Long> numbers = new ArrayList<>();
  final List<Value> values = new ArrayList<>();

  /** The first value of each register. */
  final List<Real> reals = new ArrayList<>();

  final List<CompiledCode.Callback> callbacks = new ArrayList<>();

  final List<Command.Event> events = new ArrayList<>();

  /** The number of loops over a law. */
  int laws;

  /** The number of {@link SharedSums}. */
  int sums;

  ConstantTable(StateSpace space, Evaluator evaluator, Env env) {
    this.space = space;
    this.evaluator = evaluator;
    this.env = env;
  }

  /** The number of an event, from 1, or 0 for none. */
  int number(Command.@Nullable Event event) {
    if (event != null && !events.contains(event)) {
      events.add(event);
    }
    return events.indexOf(event) + 1;
  }

  /** Adds an entry to one of the lists, and gives its number. */
  static <T> int add(List<T> list, T entry) {
    list.add(entry);
    return list.size() - 1;
  }
}
