package dev.mkv.lang.eval;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.ScriptError;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out, once, every part of a term that does not depend on some open variables. */
public final class ConstantFolder {
  private final Evaluator evaluator;
  private final Env env;
  private final Set<Variable> open;
  private final PartLists parts = new PartLists(this);

  /** {@code env} gives every variable that is not in {@code open}. */
  public ConstantFolder(Evaluator evaluator, Env env, Collection<Variable> open) {
    this.evaluator = evaluator;
    this.env = env;
    this.open = new HashSet<>(open);
  }

  public Command fold(Command rule) {
    for (Command.Branch branch : rule.branches()) {
      branch.loops().forEach(loop -> open.add(loop.variable()));
    }
    return rule.map(this::fold);
  }

  /** A part that fails is left as it is, since it may be guarded and never reached. */
  public Term fold(Term term) {
    if (term instanceof Term.Constant) {
      return term;
    }
    Term constant = isClosed(term) ? evaluated(term) : null;
    if (constant != null) {
      return constant;
    }
    if (hasOperand(term)) {
      return term;
    }
    Term unrolled = parts.unrolled(term);
    if (unrolled != null) {
      return fold(unrolled);
    }
    if (term instanceof Term.If choice) {
      Term condition = fold(choice.condition());
      return condition instanceof Term.Constant known
          ? fold(known.value().asBoolean() ? choice.then() : choice.otherwise())
          : new Term.If(choice.type(), condition, fold(choice.then()), fold(choice.otherwise()));
    }
    open.addAll(Terms.bound(term));
    if (term instanceof Term.Let let) {
      Term value = fold(let.value());
      return value instanceof Term.Constant || value instanceof Term.Read
          ? fold(Terms.substitute(let.body(), Map.of(let.variable(), value)))
          : new Term.Let(let.variable(), value, fold(let.body()));
    }
    return Terms.map(term, this::fold);
  }

  /** Whether a term is, or gives a name to, an operand that a built-in will evaluate anew. */
  private static boolean hasOperand(Term term) {
    return term instanceof Term.Let let
        ? Terms.any(let.body(), ConstantFolder::isAnew)
        : isAnew(term);
  }

  private static boolean isAnew(Term term) {
    return term instanceof Term.Call call && call.builtin().evaluatesAnew();
  }

  private boolean isClosed(Term term) {
    return !Terms.anyFree(term, open::contains);
  }

  private @Nullable Term evaluated(Term term) {
    try {
      return new Term.Constant(term.type(), evaluator.evaluate(term, env));
    } catch (ScriptError failsIfReached) {
      return null;
    }
  }
}
