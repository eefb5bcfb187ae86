package dev.mkv.model;

import dev.mkv.check.ChainDefinition;
import dev.mkv.check.Operator;
import dev.mkv.check.Term;
import dev.mkv.check.Terms;
import dev.mkv.check.Type;
import dev.mkv.check.Types;
import dev.mkv.check.Variable;
import dev.mkv.eval.Env;
import dev.mkv.eval.Evaluator;
import dev.mkv.eval.StateSpace;
import dev.mkv.infinite.Envelope;
import dev.mkv.infinite.Majorant;
import dev.mkv.infinite.Spreading;
import dev.mkv.infinite.Undecided;
import dev.mkv.syntax.ScriptError;
import dev.mkv.syntax.Span;
import dev.mkv.value.Distribution;
import dev.mkv.value.IntRange;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Bounds terms at all the states of a chain at once, in any dimension, by how fast they can grow.
 */
final class GrowthReader {
  private static final int MOST_ITEMS = 10_000;

  private final Evaluator evaluator;
  private final StateSpace space;
  private final Map<Variable, Envelope> bounds = new HashMap<>();

  /** The variables that have no one value, whether or not they have bounds. */
  private final Set<Variable> open = new HashSet<>();

  private final List<Spreading.Leap> leaps = new ArrayList<>();
  private final List<Spreading.Count> counts = new ArrayList<>();

  GrowthReader(Model model) {
    this(model.workspace.evaluator(), model.space());
  }

  GrowthReader(Evaluator evaluator, StateSpace space) {
    this.evaluator = evaluator;
    this.space = space;
    ranging(space.variables());
  }

  /** Leaves open a variable that keeps within some bounds. */
  void leaveOpen(Variable variable, Envelope within) {
    open.add(variable);
    bounds.put(variable, within);
  }

  /** Leaves open some variables that range over the states, and whose sizes count in |x|. */
  GrowthReader ranging(List<Variable> variables) {
    for (int k = 0; k < variables.size(); k++) {
      StateSpace.Axis axis = space.axes().get(k);
      IntRange range = axis.domain().range();
      Variable variable = variables.get(k);
      open.add(variable);
      if (range == null || !range.isEndless()) {
        if (Types.isNumber(axis.variable().type())) {
          bounds.put(
              variable,
              hull(
                  range != null
                      ? range
                      : Lists.lazy((int) axis.domain().size(), axis.domain()::value)));
        }
      } else if (axis.list()) {
        throw new Undecided("its state is a list of unbounded numbers");
      } else {
        long high = Math.max(range.first(), range.last());
        bounds.put(
            variable,
            Envelope.variable(open.size(), high > 0, Math.min(range.first(), range.last()) < 0));
      }
    }
    return this;
  }

  /** Leaves some more variables open, with no bounds. */
  GrowthReader ignoring(List<Variable> variables) {
    open.addAll(variables);
    return this;
  }

  static Envelope hull(List<Value> numbers) {
    if (numbers instanceof IntRange range && !range.isEndless()) {
      return Envelope.of(Value.of(range.first()).asReal())
          .or(Envelope.of(Value.of(range.last()).asReal()));
    }
    return numbers.stream()
        .map(number -> Envelope.of(number.asReal()))
        .reduce(Envelope::or)
        .orElse(Envelope.between(0, 0));
  }

  Envelope read(Term term, Env env) {
    if (term.type() == Type.BOOL) {
      return Envelope.between(0, 1);
    }
    if (!Terms.mentions(term, open) && Types.isNumber(term.type())) {
      return constant(term, env);
    }
    if (term instanceof Term.If choice) {
      return choice.otherwise() instanceof Term.Primitive last
              && last.operator() == Operator.NO_MATCH
          ? read(choice.then(), env)
          : read(choice.then(), env).or(read(choice.otherwise(), env));
    }
    if (term instanceof Term.Let let) {
      return read(Terms.substitute(let.body(), Map.of(let.variable(), let.value())), env);
    }
    if (term instanceof Term.Primitive primitive) {
      return primitive(primitive, env);
    }
    if (term instanceof Term.Call call) {
      return call(call, env);
    }
    Envelope known = term instanceof Term.Read name ? bounds.get(name.variable()) : null;
    if (known == null) {
      throw new Undecided("it reads something that has no bound");
    }
    return known;
  }

  /** A guard may keep a rule from ever meeting what fails here. */
  private Envelope constant(Term term, Env env) {
    try {
      return Envelope.of(evaluator.evaluate(term, env).asReal());
    } catch (ScriptError failure) {
      throw unbounded(failure.span());
    }
  }

  private static Undecided unbounded(Span span) {
    return new Undecided(span.quoted() + " is not known to be bounded by a polynomial");
  }

  private Envelope primitive(Term.Primitive term, Env env) {
    Term first = term.operands().get(0);
    Term last = term.operands().get(term.operands().size() - 1);
    return switch (term.operator()) {
      case ADD -> read(first, env).plus(read(last, env));
      case SUBTRACT -> read(first, env).plus(read(last, env).negate());
      case MULTIPLY -> read(first, env).times(read(last, env));
      case DIVIDE -> read(first, env).times(reciprocal(last, env));
      case DIV -> read(first, env).times(reciprocal(last, env)).plus(Envelope.between(-1, 0));
      case MOD -> read(last, env).or(Envelope.between(0, 0));
      case POWER -> read(first, env).power(read(last, env));
      case NEGATE -> read(first, env).negate();
      case CONVERT -> read(first, env);
      case INDEX -> entry(term, first, last, env);
      default -> throw unbounded(term.span());
    };
  }

  private Envelope reciprocal(Term divisor, Env env) {
    boolean whole =
        divisor.type() == Type.INT
            || (divisor instanceof Term.Primitive widened
                && widened.operator() == Operator.CONVERT
                && widened.operands().get(0).type() == Type.INT);
    return read(divisor, env).reciprocal(whole);
  }

  private Envelope entry(Term.Primitive term, Term collection, Term key, Env env) {
    if (collection.type() instanceof Type.ListOf && !Terms.mentions(collection, open)) {
      return hull(evaluator.evaluate(collection, env).items());
    }
    if (collection instanceof Term.Primitive list && list.operator() == Operator.LIST) {
      return list.operands().stream()
          .map(item -> read(item, env))
          .reduce(Envelope::or)
          .orElseThrow(() -> unbounded(term.span()));
    }
    if (collection instanceof Term.Primitive tuple
        && tuple.operator() == Operator.TUPLE
        && key instanceof Term.Constant position) {
      return read(tuple.operands().get((int) position.value().asLong()), env);
    }
    throw unbounded(term.span());
  }

  private Envelope call(Term.Call call, Env env) {
    String name = call.builtin().name();
    if (call.builtin().query() || call.arguments().isEmpty()) {
      throw unbounded(call.span());
    }
    Term first = call.argument(0);
    if (first instanceof Term.Primitive list
        && list.operator() == Operator.LIST
        && (name.equals("min") || name.equals("max"))) {
      return list.operands().stream()
          .map(item -> read(item, env))
          .reduce(name.equals("min") ? Envelope::min : Envelope::max)
          .orElseThrow();
    }
    return switch (name) {
      case "abs" -> read(first, env).abs();
      case "floor", "ceil", "round" -> read(first, env).plus(Envelope.between(-1, 1));
      case "sqrt" -> read(first, env).abs().or(Envelope.between(1, 1));
      case "clamp" ->
          read(first, env).max(read(call.argument(1), env)).min(read(call.argument(2), env));
      case "log" -> read(first, env).or(reciprocal(first, env).negate());
      case "exp" -> {
        double most = 2 * Math.exp(read(first, env).most());
        if (Double.isInfinite(most)) {
          throw unbounded(call.span());
        }
        yield Envelope.between(0, Math.max(most, Double.MIN_NORMAL));
      }
      default -> throw unbounded(call.span());
    };
  }

  /** Bounds on all the branches of a chain's rules. */
  Spreading spreading(Rulebook book) {
    List<ChainDefinition.Rule> rules = book.rules();
    for (ChainDefinition.Rule rule : rules) {
      rule.branches().forEach(branch -> loop(book, branch, 0, book.env));
    }
    return new Spreading(book.isDiscrete(), leaps);
  }

  private void loop(Rulebook book, ChainDefinition.Branch branch, int depth, Env env) {
    if (depth == branch.loops().size()) {
      leap(book, branch, env);
      return;
    }
    Term.Loop loop = branch.loops().get(depth);
    Value source =
        Terms.mentions(loop.source(), open) ? null : evaluator.evaluate(loop.source(), env);
    if (source != null && !loop.weighted()) {
      for (Value item : source.items()) {
        loop(book, branch, depth + 1, env.with(loop.variable(), item));
      }
      return;
    }
    int before = counts.size();
    Envelope outcome = outcome(loop, source, env, book.isDiscrete());
    open.add(loop.variable());
    bounds.put(loop.variable(), outcome);
    loop(book, branch, depth + 1, env);
    counts.subList(before, counts.size()).clear();
  }

  /** Bounds on the variable of a loop that is not gone through. */
  private Envelope outcome(Term.Loop loop, @Nullable Value source, Env env, boolean discrete) {
    if (source instanceof Distribution law && Types.isNumber(loop.variable().type())) {
      double mean = law.mean().plain().upper();
      return law.isEndless() ? draw(Majorant.of(mean), 1 + mean) : hull(law.support().outcomes());
    }
    if (discrete
        && loop.source() instanceof Term.Primitive range
        && range.operator() == Operator.RANGE) {
      return read(range.operands().get(0), env).or(read(range.operands().get(1), env));
    }
    String name = loop.source() instanceof Term.Call law ? law.builtin().name() : "";
    return switch (name) {
      case "poisson" -> draw(read(((Term.Call) loop.source()).argument(0), env).size(), 1);
      case "binomial" ->
          read(((Term.Call) loop.source()).argument(0), env).or(Envelope.between(0, 0));
      case "hypergeometric" ->
          read(((Term.Call) loop.source()).argument(2), env).or(Envelope.between(0, 0));
      case "bernoulli" -> Envelope.between(0, 1);
      default -> throw unbounded(loop.span());
    };
  }

  private Envelope draw(Majorant mean, double spread) {
    int variable = -1 - counts.size();
    counts.add(new Spreading.Count(variable, mean, spread));
    return Envelope.variable(variable, true, false);
  }

  private void leap(Rulebook book, ChainDefinition.Branch branch, Env env) {
    if (leaps.size() > MOST_ITEMS) {
      throw new Undecided("its rules have too many branches to be bounded");
    }
    Majorant distance = Majorant.of(0);
    for (int k = 0; k < space.axes().size(); k++) {
      StateSpace.Axis axis = space.axes().get(k);
      if (!axis.domain().isEndless()) {
        continue;
      }
      Envelope own = Objects.requireNonNull(bounds.get(axis.variable()));
      Envelope moved = own.plus(Envelope.between(branch.shift(), branch.shift()));
      for (ChainDefinition.Update update : branch.updates()) {
        moved = update.variable() == k ? read(update.value(), env) : moved;
      }
      // A target is a state, so it has the sign that its variable has.
      distance =
          distance.plus(
              own.least() >= 0 ? moved.up() : own.most() <= 0 ? moved.down() : moved.size());
    }
    Term weight = branch.weight();
    Majorant rate = book.isDiscrete() || weight == null ? Majorant.of(1) : read(weight, env).size();
    leaps.add(new Spreading.Leap(rate, distance, List.copyOf(counts)));
  }
}
