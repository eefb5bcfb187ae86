package dev.mkv.model;

import dev.mkv.check.Operator;
import dev.mkv.check.Term;
import dev.mkv.check.Terms;
import dev.mkv.check.Type;
import dev.mkv.check.Variable;
import dev.mkv.eval.Env;
import dev.mkv.eval.Evaluator;
import dev.mkv.syntax.ScriptError;
import dev.mkv.value.Distribution;
import dev.mkv.value.IntRange;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Evaluates terms over ranges of some variables at once, as {@link DrawValues}. */
final class DrawInterpreter {
  private final Evaluator evaluator;
  private final Map<Variable, DrawValues> open = new HashMap<>();
  private final Env env;

  /** {@code env} gives the variables that are not bound here. */
  DrawInterpreter(Evaluator evaluator, Env env) {
    this.evaluator = evaluator;
    this.env = env;
  }

  void bind(Variable variable, DrawValues values) {
    open.put(variable, values);
  }

  DrawValues read(Term term) {
    if (term instanceof Term.Constant constant) {
      return DrawValues.of(constant.value());
    }
    if (term instanceof Term.Read name) {
      DrawValues known = open.get(name.variable());
      return known != null ? known : DrawValues.of(env.get(name.variable()));
    }
    if (term instanceof Term.Let let) {
      bind(let.variable(), read(let.value()));
      return read(let.body());
    }
    DrawValues values =
        term instanceof Term.If choice
            ? choice(choice)
            : term instanceof Term.Primitive primitive ? primitive(primitive) : other(term);
    return term.type() == Type.INT && values.only() == null && values.low() == values.high()
        ? DrawValues.of(Value.of((long) values.low()))
        : values;
  }

  private DrawValues choice(Term.If choice) {
    DrawValues condition = read(choice.condition());
    Value decided = condition.only();
    if (decided != null) {
      return read(decided.asBoolean() ? choice.then() : choice.otherwise());
    }
    DrawValues then = read(choice.then());
    DrawValues otherwise = read(choice.otherwise());
    if (then.only() != null && then.only().equals(otherwise.only())) {
      return then;
    }
    return periodicIf(then.or(otherwise), List.of(condition, then, otherwise));
  }

  /** Any function of periodic operands is periodic. */
  private static DrawValues periodicIf(DrawValues result, List<DrawValues> operands) {
    long period = DrawValues.commonPeriod(operands);
    return period > 0 && !result.isPeriodic() ? result.repeating((double) period, 0) : result;
  }

  private DrawValues primitive(Term.Primitive term) {
    List<DrawValues> operands = Lists.mapped(term.operands(), this::read);
    if (operands.stream().allMatch(operand -> operand.only() != null)) {
      List<Term> known =
          Lists.lazy(
              operands.size(),
              k ->
                  new Term.Constant(
                      term.operands().get(k).type(),
                      Objects.requireNonNull(operands.get(k).only())));
      return evaluated(new Term.Primitive(term.span(), term.type(), term.operator(), known), env);
    }
    DrawValues a = operands.get(0);
    DrawValues b = operands.get(operands.size() - 1);
    boolean whole = term.type() == Type.INT;
    DrawValues result =
        switch (term.operator()) {
          case ADD -> a.plus(b, whole);
          case SUBTRACT -> a.plus(b.negate(), whole);
          case MULTIPLY -> a.times(b, whole);
          case DIVIDE -> a.over(b);
          case DIV -> term.operands().get(0).type() == Type.INT ? a.div(b) : DrawValues.ANY;
          case MOD -> whole ? a.mod(b) : DrawValues.ANY;
          case POWER -> power(a, b);
          case NEGATE -> a.negate();
          case CONVERT -> DrawValues.between(a.low(), a.high());
          case NOT, CLOSE -> DrawValues.between(0, 1);
          case LESS -> DrawValues.truth(a.high() < b.low(), a.low() >= b.high());
          case AT_MOST -> DrawValues.truth(a.high() <= b.low(), a.low() > b.high());
          case EQUAL -> DrawValues.truth(false, a.high() < b.low() || b.high() < a.low());
          case IN -> isIn(a, b.only());
          default -> DrawValues.ANY;
        };
    return periodicIf(result, operands);
  }

  private static DrawValues power(DrawValues base, DrawValues exponent) {
    return base.low() < 0
        ? DrawValues.ANY
        : DrawValues.around(
            false,
            Math.pow(base.low(), exponent.low()),
            Math.pow(base.low(), exponent.high()),
            Math.pow(base.high(), exponent.low()),
            Math.pow(base.high(), exponent.high()));
  }

  private static DrawValues isIn(DrawValues item, @Nullable Value collection) {
    if (collection == null) {
      return DrawValues.between(0, 1);
    }
    DrawValues members = hull(collection.items());
    boolean inside =
        collection.items() instanceof IntRange range
            && Math.abs(range.step()) == 1
            && item.period() > 0
            && item.shift() != 0
            && members.low() <= item.low()
            && item.high() <= members.high();
    return DrawValues.truth(inside, item.high() < members.low() || members.high() < item.low());
  }

  private static DrawValues hull(List<Value> items) {
    if (items instanceof IntRange range && !range.isEmpty()) {
      double far = range.step() * Double.POSITIVE_INFINITY;
      return DrawValues.around(
          true,
          range.lacksFirst() ? -far : (double) range.first(),
          range.lacksLast() ? far : (double) range.last());
    }
    return items.stream()
        .map(DrawValues::of)
        .reduce(
            DrawValues.between(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY), DrawValues::or);
  }

  /** A call or a comprehension. */
  private DrawValues other(Term term) {
    List<DrawValues> inputs = new ArrayList<>();
    Env known = env;
    boolean constant = true;
    for (Variable variable : Terms.free(term)) {
      DrawValues values = open.get(variable);
      if (values != null) {
        inputs.add(values);
        Value only = values.only();
        constant &= only != null;
        known = only == null ? known : known.with(variable, only);
      }
    }
    if (constant) {
      return evaluated(term, known);
    }
    return periodicIf(term instanceof Term.Call call ? call(call) : DrawValues.ANY, inputs);
  }

  /** What fails here may be guarded, and is left to the evaluation of each outcome. */
  private DrawValues evaluated(Term term, Env known) {
    try {
      return DrawValues.of(evaluator.evaluate(term, known));
    } catch (ScriptError failsIfReached) {
      return DrawValues.ANY;
    }
  }

  private DrawValues call(Term.Call call) {
    if (call.builtin().query() || call.arguments().isEmpty()) {
      return DrawValues.ANY;
    }
    String name = call.builtin().name();
    if (call.argument(0) instanceof Term.Primitive list
        && list.operator() == Operator.LIST
        && (name.equals("min") || name.equals("max"))) {
      List<DrawValues> items = Lists.mapped(list.operands(), this::read);
      return periodicIf(
          items.stream()
              .reduce(name.equals("min") ? DrawValues::min : DrawValues::max)
              .orElseThrow(),
          items);
    }
    DrawValues x = read(call.argument(0));
    DrawValues result =
        switch (name) {
          case "abs" -> x.max(x.negate()).max(DrawValues.between(0, 0));
          case "clamp" -> x.max(read(call.argument(1))).min(read(call.argument(2)));
          case "floor" -> DrawValues.between(Math.floor(x.low()), Math.floor(x.high()));
          case "ceil" -> DrawValues.between(Math.ceil(x.low()), Math.ceil(x.high()));
          case "sqrt" -> rising(x, Math::sqrt);
          case "exp" -> rising(x, Math::exp);
          case "log" -> rising(x, Math::log);
          case "round" ->
              call.type() == Type.INT
                  ? DrawValues.between(Math.floor(x.low()), Math.ceil(x.high()))
                  : DrawValues.ANY;
          default -> DrawValues.ANY;
        };
    return call.arguments().size() == 1 ? periodicIf(result, List.of(x)) : result;
  }

  private static DrawValues rising(DrawValues x, DoubleUnaryOperator function) {
    return DrawValues.around(
        false, function.applyAsDouble(x.low()), function.applyAsDouble(x.high()));
  }

  /** The values that a loop's variable can take. They repeat if its collection or its law does. */
  DrawValues items(Term.Loop loop) {
    DrawValues source = read(loop.source());
    Value only = source.only();
    DrawValues items = DrawValues.ANY;
    if (only instanceof Distribution law) {
      items =
          law.isEndless()
              ? DrawValues.between(0, Double.POSITIVE_INFINITY)
              : hull(law.support().outcomes());
    } else if (only != null) {
      items = hull(only.items());
    } else if (loop.source() instanceof Term.Primitive range
        && range.operator() == Operator.RANGE) {
      items = read(range.operands().get(0)).or(read(range.operands().get(1)));
    } else if (loop.source() instanceof Term.Call law && law.builtin().name().equals("binomial")) {
      items = DrawValues.between(0, read(law.argument(0)).high());
    }
    return periodicIf(items, List.of(source));
  }
}
