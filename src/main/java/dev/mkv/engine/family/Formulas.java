package dev.mkv.engine.family;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.FamilyInputs;
import dev.mkv.model.rules.RowFormulas;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.small.StepValues;
import dev.mkv.numeric.small.StepValues.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Terms over the step and some inputs, compiled to a list of operations on {@link StepValues}.
 *
 * <p>A part that reads only the step is left to the evaluator, once for all members, so it may be
 * anything, such as a look-up in a life table. Arithmetic on the inputs is done in doubles, for all
 * steps in one loop. Any other part goes to the evaluator too: once for each member if it does not
 * read the step, and otherwise with its inputs fixed.
 */
final class Formulas {
  /** The most numbers that are held, over all operations and steps. */
  private static final int MAX_NUMBERS = 400_000;

  /** The most nodes of terms that are visited in compiling. */
  private static final int MAX_VISITS = 2_000_000;

  /** Computes the steps of one result from {@code from} up to {@code to}, for a member. */
  private interface Code {
    void run(Env member, int from, int to);
  }

  /** A result, and whether it differs between members. */
  private record Node(StepValues result, boolean varies, Code code) {}

  private final Evaluator evaluator;
  private final Env sample;
  private final FamilyInputs inputs;
  private final Variable step;
  private final List<Node> nodes = new ArrayList<>();
  private final Set<StepValues> varying = new HashSet<>();
  private final IdentityHashMap<Term, StepValues> compiled = new IdentityHashMap<>();
  private final Map<Variable, StepValues> reads = new HashMap<>();
  private final Map<Real, StepValues> constants = new HashMap<>();
  private final Map<Operation, Map<List<StepValues>, StepValues>> operations =
      new EnumMap<>(Operation.class);
  private int visits;
  private int changing;

  /** The number of steps for which the results that all members share are known. */
  private int sharedSteps;

  Formulas(Evaluator evaluator, Env sample, FamilyInputs inputs, Variable step) {
    this.evaluator = evaluator;
    this.sample = sample;
    this.inputs = inputs;
    this.step = step;
  }

  /** Whether a term gives the same value each time, and asks nothing of a chain. */
  static boolean isPlain(Term whole) {
    return !Terms.any(
        whole,
        term ->
            term instanceof Term.Call call
                && (call.builtin().query()
                    || call.builtin().evaluatesAnew()
                    || !call.builtin().clauses().isEmpty()));
  }

  /** Computes the first steps of all results for a member, unless they would take too much room. */
  boolean load(Env member, int steps) {
    if ((long) changing * steps > MAX_NUMBERS) {
      return false;
    }
    for (Node node : nodes) {
      int from = node.varies ? 0 : sharedSteps;
      int to = node.result.changes() ? steps : 1;
      if (from < to) {
        node.result.reserve(to);
        node.code.run(member, from, to);
      }
    }
    sharedSteps = Math.max(sharedSteps, steps);
    return true;
  }

  /** Where {@link #load} will put the values of a term. */
  StepValues compile(Term term) {
    StepValues result = compiled.get(term);
    if (result == null) {
      RowFormulas.require(!Terms.any(term, part -> ++visits > MAX_VISITS));
      result = translate(term);
      compiled.put(term, result);
    }
    return result;
  }

  private StepValues translate(Term term) {
    if (term instanceof Term.Constant known && known.value() instanceof Num number) {
      return constants.computeIfAbsent(number.value(), any -> evaluated(term));
    }
    if (term instanceof Term.Read read) {
      return reads.computeIfAbsent(read.variable(), any -> evaluated(term));
    }
    boolean inDoubles =
        !inputs.readBy(term).isEmpty()
            && (Types.isReal(term.type()) || (readsStep(term) && isScalar(term)));
    StepValues result = inDoubles ? arithmetic(term) : null;
    return result != null ? result : evaluated(term);
  }

  private boolean readsStep(Term term) {
    return Terms.mentions(term, List.of(step));
  }

  private static boolean isScalar(Term term) {
    return Types.isReal(term.type()) || term.type() == Type.INT || term.type() == Type.BOOL;
  }

  private @Nullable StepValues arithmetic(Term term) {
    if (term instanceof Term.If choice) {
      return apply(
          Operation.IF,
          compile(choice.condition()),
          compile(choice.then()),
          compile(choice.otherwise()));
    }
    if (term instanceof Term.Let let) {
      Term body = Terms.substitute(let.body(), Map.of(let.variable(), let.value()));
      return apply(Operation.AFTER, compile(let.value()), compile(body));
    }
    if (term instanceof Term.Call call) {
      return function(call);
    }
    if (term instanceof Term.Primitive primitive
        && primitive.operands().stream().allMatch(Formulas::isScalar)) {
      StepValues result = primitive(primitive);
      return result != null && term.type() == Type.INT ? apply(Operation.WHOLE, result) : result;
    }
    return null;
  }

  private @Nullable StepValues primitive(Term.Primitive term) {
    List<Term> operands = term.operands();
    return switch (term.operator()) {
      case ADD -> binary(Operation.ADD, operands);
      case SUBTRACT -> difference(operands);
      case MULTIPLY -> binary(Operation.MULTIPLY, operands);
      case DIVIDE -> binary(Operation.DIVIDE, operands);
      case POWER -> term.type() == Type.INT ? null : binary(Operation.POWER, operands);
      case LESS -> binary(Operation.LESS, operands);
      case AT_MOST -> binary(Operation.AT_MOST, operands);
      case NEGATE -> negated(compile(operands.get(0)));
      case NOT -> apply(Operation.SUBTRACT, StepValues.ONE, compile(operands.get(0)));
      case CONVERT -> converted(operands.get(0), term.type());
      default -> null;
    };
  }

  private StepValues difference(List<Term> operands) {
    return operands.get(0) instanceof Term.Constant one
            && one.value().asReal().equals(Rational.ONE)
            && operands.get(1) instanceof Term.Call call
            && call.intrinsic() == Intrinsic.EXP
        ? apply(Operation.ONE_MINUS_EXP, compile(call.argument(0)))
        : binary(Operation.SUBTRACT, operands);
  }

  private @Nullable StepValues converted(Term operand, Type type) {
    if (type == Type.REAL) {
      return compile(operand);
    }
    if (!Types.isReal(type)) {
      return null;
    }
    StepValues most = type == Type.PROB ? StepValues.ONE : StepValues.constant(Double.MAX_VALUE, 0);
    return apply(Operation.BETWEEN, compile(operand), StepValues.ZERO, most);
  }

  private @Nullable StepValues function(Term.Call call) {
    return switch (call.intrinsic()) {
      case EXP -> apply(Operation.EXP, compile(call.argument(0)));
      case LOG -> apply(Operation.LOG, compile(call.argument(0)));
      case SQRT -> apply(Operation.POWER, compile(call.argument(0)), StepValues.constant(0.5, 0));
      case LOGISTIC -> {
        StepValues odds = apply(Operation.EXP, negated(compile(call.argument(0))));
        yield apply(Operation.DIVIDE, StepValues.ONE, apply(Operation.ADD, StepValues.ONE, odds));
      }
      case MIN -> extreme(Operation.MIN, Terms.listedItems(call.argument(0)));
      case MAX -> extreme(Operation.MAX, Terms.listedItems(call.argument(0)));
      default -> null;
    };
  }

  private @Nullable StepValues extreme(Operation operation, List<Term> items) {
    return items.stream().allMatch(Formulas::isScalar)
        ? items.stream().map(this::compile).reduce((a, b) -> apply(operation, a, b)).orElse(null)
        : null;
  }

  private StepValues negated(StepValues operand) {
    return apply(Operation.SUBTRACT, StepValues.ZERO, operand);
  }

  private StepValues binary(Operation operation, List<Term> operands) {
    return apply(operation, compile(operands.get(0)), compile(operands.get(1)));
  }

  /** An operation that has been applied to the same operands before is not applied again. */
  private StepValues apply(Operation operation, StepValues... operands) {
    return operations
        .computeIfAbsent(operation, any -> new HashMap<>())
        .computeIfAbsent(List.of(operands), all -> applyAnew(operation, all));
  }

  private StepValues applyAnew(Operation operation, List<StepValues> operands) {
    StepValues a = operands.get(0);
    StepValues b = operands.get(Math.min(1, operands.size() - 1));
    StepValues c = operands.get(operands.size() - 1);
    var result = new StepValues(a.changes() || b.changes() || c.changes());
    return add(
        result,
        !Collections.disjoint(varying, operands),
        (member, from, to) -> result.compute(operation, a, b, c, from, to));
  }

  private StepValues evaluated(Term term) {
    var result = new StepValues(readsStep(term));
    if (result.changes()) {
      inputs.fix(term);
    }
    List<Variable> read = result.changes() ? List.of() : inputs.readBy(term);
    return add(
        result,
        !read.isEmpty(),
        (member, from, to) -> {
          Env env = sample;
          for (Variable input : read) {
            env = env.with(input, member.get(input));
          }
          for (int now = from; now < to; now++) {
            evaluate(term, env.with(step, Value.of(now)), result, now);
          }
        });
  }

  /** A value that is no number or condition is stored as 0, which shows only that it exists. */
  private void evaluate(Term term, Env env, StepValues result, int now) {
    try {
      Value value = evaluator.evaluate(term, env);
      if (value instanceof Num || value instanceof Int) {
        Ball number = value.asReal().ball();
        result.set(now, number.value(), number.bound());
      } else {
        result.set(now, value.asBoolean() ? 1 : 0, 0);
      }
    } catch (ScriptError | Failure failsIfReached) {
      result.setUnknown(now);
    }
  }

  private StepValues add(StepValues result, boolean varies, Code code) {
    nodes.add(new Node(result, varies, code));
    changing += result.changes() ? 1 : 0;
    if (varies) {
      varying.add(result);
    }
    return result;
  }
}
