package dev.mkv.library.queries;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Value;
import dev.mkv.model.StepFunction;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the comparisons in a reward that depend on the step alone, and pick out a single step. */
final class StepConditions {
  private final Evaluator evaluator;
  private final Term reward;
  private final Variable clock;

  StepConditions(Evaluator evaluator, StepFunction reward) {
    this.evaluator = evaluator;
    this.reward = reward.function().term();
    clock = reward.clock();
  }

  /**
   * The place of a test of equality that holds at this step and at neither neighbour, or of one
   * such as {@code step < 1} that sets the first step apart. It is null if there is none.
   */
  @Nullable Span singlingOut(long step) {
    Map<Term.Primitive, Boolean> now = outcomes(step);
    Map<Term.Primitive, Boolean> after = outcomes(step + 1);
    Map<Term.Primitive, Boolean> before = step == 0 ? after : outcomes(step - 1);
    for (Map.Entry<Term.Primitive, Boolean> outcome : now.entrySet()) {
      Term.Primitive test = outcome.getKey();
      boolean holds = outcome.getValue();
      boolean alone =
          before.getOrDefault(test, holds) != holds && after.getOrDefault(test, holds) != holds;
      boolean equality = test.operator() == Operator.EQUAL || test.operator() == Operator.IN;
      if (alone && (equality ? holds : step == 0 && test.operands().contains(clock.read()))) {
        return test.span();
      }
    }
    return null;
  }

  private Map<Term.Primitive, Boolean> outcomes(long step) {
    Map<Term.Primitive, Boolean> outcomes = new LinkedHashMap<>();
    collect(reward, new Env(Map.of()).with(clock, Value.of(step)), outcomes);
    return outcomes;
  }

  private void collect(Term term, Env env, Map<Term.Primitive, Boolean> outcomes) {
    if (term instanceof Term.Let let) {
      collect(let.value(), env, outcomes);
      Value value = valueOf(let.value(), env);
      collect(let.body(), value == null ? env : env.with(let.variable(), value), outcomes);
      return;
    }
    if (term instanceof Term.Primitive test && isComparison(test.operator())) {
      Value outcome = valueOf(test, env);
      if (outcome != null) {
        outcomes.put(test, outcome.asBoolean());
      }
    }
    Terms.children(term).forEach(child -> collect(child, env, outcomes));
  }

  private static boolean isComparison(Operator operator) {
    return switch (operator) {
      case EQUAL, IN, LESS, AT_MOST -> true;
      default -> false;
    };
  }

  /** The value of a term, or null if it reads the state or has no value at this step. */
  private @Nullable Value valueOf(Term term, Env env) {
    if (Terms.anyFree(term, variable -> env.find(variable) == null)) {
      return null;
    }
    try {
      return evaluator.evaluate(term, env);
    } catch (ScriptError failsIfReached) {
      return null;
    }
  }
}
