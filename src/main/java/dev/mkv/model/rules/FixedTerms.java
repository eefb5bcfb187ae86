package dev.mkv.model.rules;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out what is fixed in the terms that describe parts, and leaves in what varies. */
final class FixedTerms {
  private FixedTerms() {}

  /** A term with a constant in place of each variable that has a value. */
  static Term closed(Term term, Env env) {
    Map<Variable, Term> known = new HashMap<>();
    for (Variable variable : Terms.free(term)) {
      Value value = env.find(variable);
      if (value != null) {
        known.put(variable, new Term.Constant(variable.type(), value));
      }
    }
    return known.isEmpty() ? term : Terms.substitute(term, known);
  }

  static boolean varies(Term term, Env env) {
    return Terms.anyFree(term, variable -> env.find(variable) == null);
  }

  /** The term that a fixed condition picks, with no conversion or function call around it. */
  static Term chosen(Term term, Evaluator evaluator, Env env) {
    if (term instanceof Term.Let let) {
      return chosen(
          Terms.substitute(let.body(), Map.of(let.variable(), let.value())), evaluator, env);
    }
    if (term instanceof Term.If choice && !varies(choice.condition(), env)) {
      return chosen(
          evaluator.holds(choice.condition(), env) ? choice.then() : choice.otherwise(),
          evaluator,
          env);
    }
    return term instanceof Term.Primitive converted && converted.operator() == Operator.CONVERT
        ? chosen(converted.operands().get(0), evaluator, env)
        : term;
  }

  /** The items of a list, or null if it takes the state to tell how many there are. */
  static @Nullable List<Term> items(Term written, Evaluator evaluator, Env env) {
    Term list = chosen(written, evaluator, env);
    if (list instanceof Term.Primitive made && made.operator() == Operator.LIST) {
      return made.operands();
    }
    if (list instanceof Term.Comprehension loops
        && !varies(
            new Term.Comprehension(loops.span(), loops.type(), Term.TRUE, loops.loops()), env)) {
      List<Term> items = new ArrayList<>();
      evaluator.loop(
          loops.loops(),
          env,
          (inner, one) -> {
            items.add(closed(loops.element(), inner));
            PartAssembly.requireFew(items.size(), loops.span());
          });
      return items;
    }
    Type element = Objects.requireNonNull(Types.element(list.type()));
    return varies(list, env)
        ? null
        : Lists.mapped(
            evaluator.evaluate(list, env).items(), item -> new Term.Constant(element, item));
  }
}
