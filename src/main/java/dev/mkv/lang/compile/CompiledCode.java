package dev.mkv.lang.compile;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Requirements;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import java.util.Arrays;
import java.util.List;

/**
 * The superclass of the generated classes, which holds the constants and registers that they read.
 * Each thread has its own instance.
 */
abstract class CompiledCode {
  /** A law's outcomes, with their probabilities ready for arithmetic. */
  record Outcomes(Value law, List<Value> values, RealRegister[] masses) {}

  /** A term that is left to the evaluator, and the compiled variables that it reads. */
  record Callback(Term term, List<Variable> variables) {}

  /** The most iterations of a compiled loop, which cannot be interrupted. */
  private static final long MAX_TURNS = 1 << 24;

  private final ConstantTable constantTable;
  private final Outcomes[] laws;

  /** The {@link SharedSums}, and which of them are known in the current row. */
  private final long[] sums;

  private final boolean[] knownSums;

  // The generated code reads these directly.
  final long[] numbers;
  final Value[] values;
  final RealRegister[] registers;
  final CellDomain[] domains;

  CompiledCode(ConstantTable constantTable) {
    this.constantTable = constantTable;
    numbers = new long[constantTable.numbers.size()];
    Arrays.setAll(numbers, constantTable.numbers::get);
    values = constantTable.values.toArray(new Value[0]);
    domains =
        Lists.mapped(constantTable.space.axes(), StateSpace.Axis::domain)
            .toArray(new CellDomain[0]);
    registers = new RealRegister[constantTable.reals.size()];
    Arrays.setAll(registers, k -> new RealRegister().set(constantTable.reals.get(k)));
    laws = new Outcomes[constantTable.laws];
    sums = new long[constantTable.sums];
    knownSums = new boolean[sums.length];
  }

  final void forgetSums() {
    Arrays.fill(knownSums, false);
  }

  final boolean lacksSum(int number) {
    return !knownSums[number];
  }

  final void keepSum(int number, long value) {
    sums[number] = value;
    knownSums[number] = true;
  }

  final long sum(int number) {
    return sums[number];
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
    Callback call = constantTable.callbacks.get(callback);
    Env env = constantTable.env;
    for (int k = 0; k < arguments.length; k++) {
      env = env.with(call.variables.get(k), arguments[k]);
    }
    return constantTable.evaluator.evaluate(call.term, env);
  }

  final Value variable(int axis, long[] valuation) {
    return constantTable.space.axes().get(axis).value(valuation);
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

  static void fallBackIf(boolean condition) {
    if (condition) {
      throw new FallbackToEvaluator();
    }
  }

  static long within(long value, long low, long high) {
    fallBackIf(value < low || value > high);
    return value;
  }

  static void requireOne(RealRegister sum) {
    fallBackIf(Math.abs(sum.value() - 1) + sum.error() > Requirements.MAX_GAP / 2);
  }
}
