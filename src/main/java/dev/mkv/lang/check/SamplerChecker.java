package dev.mkv.lang.check;

import dev.mkv.lang.syntax.ChainLine;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.numeric.chain.TimeKind;
import java.util.List;

/**
 * Types the line that makes a chain a sampler, and checks that the chain's other lines agree with
 * it.
 */
final class SamplerChecker {
  private SamplerChecker() {}

  static ChainDefinition.Sampler line(
      ChainLine.Sampler line, ExprChecker exprs, Scope scope, TimeKind time) {
    if (time == TimeKind.CONTINUOUS && !line.method().proposes()) {
      throw new ScriptError(
          line.span(),
          "a Gibbs sampler moves in steps, and has no rates",
          "remove `continuous`, or write rules with rates and use `metropolis` or `barker`");
    }
    Span span = line.weight().span();
    Term weight = exprs.check(line.weight(), scope);
    return new ChainDefinition.Sampler(
        span, line.method(), Coercion.to(Type.REAL, Coercion.toNumber(weight, span), span));
  }

  static void check(ChainDefinition.Sampler sampler, ChainDefinition.Dynamics dynamics) {
    if (dynamics.usesStep() || Terms.mentions(sampler.weight(), List.of(dynamics.step()))) {
      throw new ScriptError(
          sampler.span(),
          "a sampler has one stationary law, so neither its weight nor its rules can use `step`",
          "make the changing quantity a parameter of the chain");
    }
    if (!dynamics.absorbing().isEmpty()) {
      throw new ScriptError(
          dynamics.absorbing().get(0).span(),
          "a sampler cannot have absorbing states, as it undoes every move that it makes",
          "to keep it out of a state, give that state the weight 0");
    }
    boolean moves = !dynamics.rules().isEmpty() || dynamics.matrix() != null;
    if (sampler.method().proposes() && !moves) {
      throw new ScriptError(
          sampler.span(),
          "this sampler accepts or rejects the moves that the rules propose, and there are no"
              + " rules",
          "add a rule such as `x -> x + 1 : 1/2, x - 1 : 1/2`, or use `gibbs`, which needs none");
    }
    if (!sampler.method().proposes()
        && (moves || dynamics.scaling() != ChainDefinition.Scaling.NONE)) {
      throw new ScriptError(
          sampler.span(),
          "a Gibbs sampler makes its own moves, so it takes no rules, `matrix`, `normalize` or"
              + " `rounded`",
          "remove them, or use `metropolis` to have the rules propose");
    }
  }
}
