package dev.mkv.lang.eval;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.WrittenNumbers;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Evaluates terms, and gives each failure the place of the term that met it. */
public final class Evaluator {
  /** Runs the built-ins. */
  public interface Builtins {
    Value call(Term.Call call, Env env);

    /** The record that holds an aggregate over laws. */
    Value aggregate(Term.Comprehension draws, Env env);

    /**
     * Gives each item of a list to an action and returns true, if the built-ins have a faster way
     * to compute the items.
     */
    default boolean sweep(Term.Comprehension list, Env env, Consumer<Value> action) {
      return false;
    }
  }

  /**
   * Receives each iteration of some loops, with the product of the probabilities of the outcomes
   * drawn so far.
   */
  public interface Turn {
    void take(Env env, Real probability);
  }

  private final Builtins builtins;
  private final Monitor monitor;
  private final boolean exact;

  /** If it is {@code exact}, it rounds no fraction, and refuses a number that has a bound. */
  public Evaluator(Builtins builtins, Monitor monitor, boolean exact) {
    this.exact = exact;
    this.builtins = builtins;
    this.monitor = monitor;
  }

  public Value evaluate(Term term, Env env) {
    if (term instanceof Term.Constant constant) {
      return settled(constant.value());
    }
    if (term instanceof Term.Read read) {
      return env.get(read.variable());
    }
    if (term instanceof Term.Primitive primitive) {
      return primitive(primitive, env);
    }
    if (term instanceof Term.If choice) {
      return evaluate(holds(choice.condition(), env) ? choice.then() : choice.otherwise(), env);
    }
    if (term instanceof Term.Let let) {
      return evaluate(
          let.body(), env.with(let.variable(), evaluate(let.value(), env), let.value()));
    }
    return term instanceof Term.Call call
        ? call(call, env)
        : collect((Term.Comprehension) term, env);
  }

  private Value settled(Value value) {
    if (exact && value instanceof Sequence list && list.items() instanceof WrittenNumbers written) {
      return written.exactly();
    }
    return exact && value instanceof Num number ? number.exactly() : value;
  }

  public boolean holds(Term condition, Env env) {
    return evaluate(condition, env).asBoolean();
  }

  /** Goes through a collection, without making it if it is a list comprehension. */
  public void forEach(Term collection, Env env, Consumer<Value> action) {
    if (collection instanceof Term.Comprehension list && list.type() instanceof Type.ListOf) {
      each(list, env, action);
      return;
    }
    List<Value> items = evaluate(collection, env).items();
    for (int k = 0; k < items.size(); k++) {
      tick(k);
      action.accept(items.get(k));
    }
  }

  private void each(Term.Comprehension list, Env env, Consumer<Value> action) {
    if (!builtins.sweep(list, env, action)) {
      loop(
          list.loops(),
          env,
          (inner, probability) -> action.accept(evaluate(list.element(), inner)));
    }
  }

  /** Runs nested loops. */
  public void loop(List<Term.Loop> loops, Env env, Turn turn) {
    loop(loops, 0, env, Rational.ONE, turn);
  }

  private void loop(List<Term.Loop> loops, int depth, Env env, Real probability, Turn turn) {
    if (depth == loops.size()) {
      turn.take(env, probability);
      return;
    }
    Term.Loop loop = loops.get(depth);
    Value source = evaluate(loop.source(), env);
    try {
      Distribution.Support law = loop.weighted() ? ((Distribution) source).support() : null;
      List<Value> items = law == null ? source.items() : law.outcomes();
      for (int k = 0; k < items.size(); k++) {
        tick(k);
        Env inner =
            law == null
                ? env.with(loop.variable(), items.get(k), loop.source(), k)
                : env.with(loop.variable(), items.get(k));
        Real mass = law == null ? probability : probability.times(law.masses().get(k));
        if (!mass.isZero() && holds(loop.filter(), inner)) {
          loop(loops, depth + 1, inner, mass, turn);
        }
      }
    } catch (Failure failure) {
      throw new ScriptError(loop.span(), failure);
    }
  }

  private void tick(int turn) {
    if (exact || turn % 256 == 1) {
      monitor.progress("evaluating", Double.NaN);
    }
  }

  private Value collect(Term.Comprehension list, Env env) {
    if (list.type() instanceof Type.Fields) {
      return builtins.aggregate(list, env);
    }
    refuseTooLong(list, env);
    List<Value> items = new ArrayList<>();
    double[] held = {0};
    each(
        list,
        env,
        item -> {
          items.add(item);
          held[0] += Sequence.itemsIn(item);
          if (items.size() % 4096 == 1 || item instanceof Sequence) {
            Sequence.checkLength(held[0]);
          }
        });
    return list.type() instanceof Type.SetOf ? new SetValue(items) : Value.of(items);
  }

  /** A list with an item for each number of a plain range is known to be too long at once. */
  private void refuseTooLong(Term.Comprehension list, Env env) {
    Term.Loop loop = list.loops().get(0);
    if (list.type() instanceof Type.ListOf
        && list.loops().size() == 1
        && Terms.isTrue(loop.filter())
        && loop.source() instanceof Term.Primitive range
        && range.operator() == Operator.RANGE
        && !Terms.any(range, Term.Call.class::isInstance)
        && evaluate(range, env).items() instanceof IntRange numbers
        && !numbers.isEndless()) {
      try {
        Sequence.checkLength((double) numbers.count());
      } catch (Failure failure) {
        throw new ScriptError(loop.span(), failure);
      }
    }
  }

  private Value primitive(Term.Primitive primitive, Env env) {
    List<Term> terms = primitive.operands();
    Value[] operands = new Value[terms.size()];
    for (int k = 0; k < operands.length; k++) {
      operands[k] = evaluate(terms.get(k), env);
    }
    try {
      Value value = Operations.apply(primitive.operator(), primitive.type(), operands);
      return primitive.operator() == Operator.RANGE && !(value.items() instanceof IntRange)
          ? Value.of(Lists.reported(value.items(), monitor))
          : settled(value);
    } catch (Failure failure) {
      throw new ScriptError(primitive.span(), failure);
    }
  }

  private Value call(Term.Call call, Env env) {
    try {
      return settled(builtins.call(call, env));
    } catch (Failure failure) {
      throw new ScriptError(call.span(), failure);
    }
  }
}
