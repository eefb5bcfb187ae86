package dev.mkv.lang.compile;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import java.util.Arrays;
import java.util.List;

/** The superclass of compiled code, with what it reads. Each thread has its own. */
abstract class CompiledCode {
  /** A law's outcomes, with their probabilities ready for arithmetic. */
  record Outcomes(Value law, List<Value> values, RealRegister[] masses) {}

  /** A term that is left to the evaluator, and the compiled variables that it reads. */
  record Callback(Term term, List<Variable> variables) {}

  /** The most turns of a compiled loop, which cannot be interrupted. */
  private static final long MAX_TURNS = 1 << 24;

  private final ConstantTable linkage;
  private final Outcomes[] laws;

  // The generated code reads these directly.
  final long[] numbers;
  final Value[] values;
  final RealRegister[] registers;
  final CellDomain[] domains;

  CompiledCode(ConstantTable linkage) {
    this.linkage = linkage;
    numbers = new long[linkage.numbers.size()];
    Arrays.setAll(numbers, linkage.numbers::get);
    values = linkage.values.toArray(new Value[0]);
    domains =
        Lists.mapped(linkage.space.axes(), StateSpace.Axis::domain).toArray(new CellDomain[0]);
    registers = new RealRegister[linkage.reals.size()];
    Arrays.setAll(registers, k -> new RealRegister().set(linkage.reals.get(k)));
    laws = new Outcomes[linkage.laws];
  }

  /** Hands a state's branches to the writer. */
  void rules(long[] valuation, RowWriter writer) {
    throw new IllegalStateException("no rules were compiled");
  }

  /** The value of a compiled function of the state that is not a real. */
  Value boxed(long[] valuation) {
    throw new IllegalStateException("no function was compiled");
  }

  /** The value of a compiled real function of the state. */
  RealRegister real(long[] valuation) {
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

  final Value variable(int axis, long[] valuation) {
    return linkage.space.axes().get(axis).value(valuation);
  }

  /** Each place in the code keeps the last law that it met, which is usually the next too. */
  @SuppressWarnings("ReferenceEquality")
  final Outcomes outcomes(int site, Value law) {
    if (laws[site] == null || laws[site].law != law) {
      Distribution.Support support = ((Distribution) law).support();
      RealRegister[] masses = new RealRegister[support.size()];
      Arrays.setAll(masses, k -> new RealRegister().set(support.masses().get(k)));
      laws[site] = new Outcomes(law, support.outcomes(), masses);
    }
    return laws[site];
  }

  /** A position in a list of some length. */
  static int position(long index, int length) {
    if (index < 0 || index >= length) {
      throw new FallbackToEvaluator();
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
      throw new FallbackToEvaluator();
    }
  }
}
