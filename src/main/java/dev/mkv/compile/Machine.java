package dev.mkv.compile;

import dev.mkv.check.Term;
import dev.mkv.check.Variable;
import dev.mkv.eval.Domain;
import dev.mkv.eval.Env;
import dev.mkv.eval.StateSpace;
import dev.mkv.value.Distribution;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.Arrays;
import java.util.List;

/** The superclass of compiled code, with what it reads. Each thread has its own. */
abstract class Machine {
  /** A law's outcomes, with their probabilities ready for arithmetic. */
  record Outcomes(Value law, List<Value> values, Register[] masses) {}

  /** A term that is left to the evaluator, and the compiled variables that it reads. */
  record Callback(Term term, List<Variable> variables) {}

  /** The most turns of a compiled loop, which cannot be interrupted. */
  private static final long MAX_TURNS = 1 << 24;

  private final Linkage linkage;
  private final Outcomes[] laws;

  // The generated code reads these directly.
  final long[] numbers;
  final Value[] values;
  final Register[] registers;
  final Domain[] domains;

  Machine(Linkage linkage) {
    this.linkage = linkage;
    numbers = new long[linkage.numbers.size()];
    Arrays.setAll(numbers, linkage.numbers::get);
    values = linkage.values.toArray(new Value[0]);
    domains = Lists.mapped(linkage.space.axes(), StateSpace.Axis::domain).toArray(new Domain[0]);
    registers = new Register[linkage.reals.size()];
    Arrays.setAll(registers, k -> new Register().set(linkage.reals.get(k)));
    laws = new Outcomes[linkage.laws];
  }

  /** Hands a state's branches to the writer. */
  void rules(long[] digits, RowWriter writer) {
    throw new IllegalStateException("no rules were compiled");
  }

  /** The value of a compiled function of the state that is not a real. */
  Value boxed(long[] digits) {
    throw new IllegalStateException("no function was compiled");
  }

  /** The value of a compiled real function of the state. */
  Register real(long[] digits) {
    throw new IllegalStateException("no function was compiled");
  }

  final Value callBack(int callback, Value[] arguments) {
    Callback call = linkage.callbacks.get(callback);
    Env env = linkage.env;
    for (int k = 0; k < arguments.length; k++) {
      env = env.with(call.variables.get(k), arguments[k]);
    }
    return linkage.evaluator.evaluate(call.term, env);
  }

  final Value variable(int axis, long[] digits) {
    return linkage.space.axes().get(axis).value(digits);
  }

  /** Each place in the code keeps the last law that it met, which is usually the next too. */
  @SuppressWarnings("ReferenceEquality")
  final Outcomes outcomes(int site, Value law) {
    if (laws[site] == null || laws[site].law != law) {
      Distribution.Support support = ((Distribution) law).support();
      Register[] masses = new Register[support.size()];
      Arrays.setAll(masses, k -> new Register().set(support.masses().get(k)));
      laws[site] = new Outcomes(law, support.outcomes(), masses);
    }
    return laws[site];
  }

  /** A position in a list of some length. */
  static int position(long index, int length) {
    if (index < 0 || index >= length) {
      throw new Doubt();
    }
    return (int) index;
  }

  /** The number of whole numbers from {@code first} to {@code last}. */
  static int turns(long first, long last) {
    long turns = Math.subtractExact(last, first);
    return turns < 0 ? 0 : position(turns, (int) MAX_TURNS) + 1;
  }

  static Value item(Value list, long index) {
    return list.items().get(position(index, list.items().size()));
  }

  static void doubtIf(boolean condition) {
    if (condition) {
      throw new Doubt();
    }
  }
}
