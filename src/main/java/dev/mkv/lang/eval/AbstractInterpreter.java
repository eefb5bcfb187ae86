package dev.mkv.lang.eval;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a term for many values of some variables at once. These variables are <em>open</em>:
 * each is bound to an abstract value, such as an interval, that stands for all its values. A result
 * must stand for every value that the term can then have without failing.
 *
 * <p>This class walks the tree, keeps the bindings, and has the evaluator work out whatever has
 * just one value. A subclass supplies the abstract domain, which is the arithmetic of abstract
 * values.
 *
 * @param <V> the abstract values
 */
public abstract class AbstractInterpreter<V> implements Term.Visitor<V> {
  protected final Evaluator evaluator;
  private final Map<Variable, V> open = new HashMap<>();

  /** The values of the other variables, at the node that is being visited. */
  private Env env = new Env(Map.of());

  protected AbstractInterpreter(Evaluator evaluator) {
    this.evaluator = evaluator;
  }

  /** The abstract value that stands for one value. */
  protected abstract V constant(Value value);

  /** The value that an abstract value stands for, if it is known to stand for just one. */
  protected abstract @Nullable Value onlyValue(V value);

  /** The result of a term that the domain cannot follow. A domain that has no such value fails. */
  protected abstract V unknown(Span span);

  /** The result of a term that fails if it is reached, which a guard may prevent. */
  protected abstract V failed(ScriptError error);

  /** The result of a choice whose condition may come out either way. */
  protected abstract V join(V condition, V then, V otherwise);

  protected abstract V max(V first, V second);

  protected abstract V min(V first, V second);

  /** The result of an operator, not all of whose operands have just one value. */
  protected abstract V operator(Term.Primitive term, List<V> operands);

  /** The result of a function other than min, max and clamp. It has at least one argument. */
  protected abstract V function(Term.Call call);

  /** Lets a domain sharpen a result by what else it knows of the term, such as its type. */
  protected V sharpened(Term term, V value) {
    return value;
  }

  /** The abstract value of a term, where {@code known} gives the variables that are not open. */
  public final V interpret(Term term, Env known) {
    Env outer = env;
    env = known;
    try {
      return interpret(term);
    } finally {
      env = outer;
    }
  }

  /** The abstract value of a part of the term that is being visited. */
  protected V interpret(Term term) {
    return dependsOnOpen(term) ? sharpened(term, term.accept(this)) : evaluated(term);
  }

  /** Binds a variable, which is open unless it has one value. Gives the environment to go on in. */
  public final Env bind(Variable variable, V value, Env known) {
    Value only = onlyValue(value);
    if (only == null) {
      open.put(variable, value);
      return known;
    }
    open.remove(variable);
    return known.with(variable, only);
  }

  public final boolean dependsOnOpen(Term term) {
    return Terms.anyFree(term, open::containsKey);
  }

  /** The abstract values of the open variables that a term reads. */
  protected final List<V> inputs(Term term) {
    return Terms.free(term).stream().filter(open::containsKey).map(open::get).toList();
  }

  /** The value of a part of the term that is being visited, if it reads no open variable. */
  protected final Value evaluate(Term term) {
    return evaluator.evaluate(term, env);
  }

  private V evaluated(Term term) {
    try {
      return constant(evaluate(term));
    } catch (ScriptError error) {
      return failed(error);
    }
  }

  @Override
  public final V visitConstant(Term.Constant constant) {
    return evaluated(constant);
  }

  @Override
  public V visitRead(Term.Read read) {
    V value = open.get(read.variable());
    return value != null ? value : evaluated(read);
  }

  @Override
  public V visitLet(Term.Let let) {
    V value = interpret(let.value());
    V hidden = open.remove(let.variable());
    try {
      return interpret(let.body(), bind(let.variable(), value, env));
    } finally {
      open.compute(let.variable(), (variable, inner) -> hidden);
    }
  }

  @Override
  public V visitIf(Term.If choice) {
    V condition = interpret(choice.condition());
    Value decided = onlyValue(condition);
    return decided != null
        ? interpret(decided.asBoolean() ? choice.then() : choice.otherwise())
        : join(condition, interpret(choice.then()), interpret(choice.otherwise()));
  }

  @Override
  public V visitPrimitive(Term.Primitive term) {
    List<V> operands = Lists.mapped(term.operands(), this::interpret);
    Term closed = withValues(term, operands);
    return closed != null ? evaluated(closed) : operator(term, operands);
  }

  @Override
  public final V visitComprehension(Term.Comprehension list) {
    return unknown(list.span());
  }

  @Override
  public final V visitCall(Term.Call call) {
    if (call.builtin().query() || call.arguments().isEmpty()) {
      return unknown(call.span());
    }
    return switch (call.intrinsic()) {
      case MIN -> extreme(call, this::min);
      case MAX -> extreme(call, this::max);
      case CLAMP ->
          min(
              max(interpret(call.argument(0)), interpret(call.argument(1))),
              interpret(call.argument(2)));
      default -> function(call);
    };
  }

  private V extreme(Term.Call call, BinaryOperator<V> choose) {
    List<V> items = Lists.mapped(Terms.listedItems(call.argument(0)), this::interpret);
    return items.stream().reduce(choose).orElseGet(() -> function(call));
  }

  /**
   * An operator or a call with constants in place of its operands, if each of these abstract values
   * of theirs stands for just one value.
   */
  protected final @Nullable Term withValues(Term term, List<V> operands) {
    List<Value> values = new ArrayList<>();
    for (V operand : operands) {
      Value only = onlyValue(operand);
      if (only == null) {
        return null;
      }
      values.add(only);
    }
    Iterator<Value> next = values.iterator();
    return Terms.map(term, operand -> new Term.Constant(operand.type(), next.next()));
  }
}
