package dev.mkv.lang.prism;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.Requirements;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.prism.PrismExpr;
import dev.mkv.lang.syntax.prism.PrismFile;
import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Types the commands of one module. */
final class CommandLowering {
  private final ModuleCopy module;
  private final ExpressionLowering expressions;
  private final Map<String, ModelVariable> variables;
  private final TimeKind time;

  CommandLowering(
      ModuleCopy module,
      ExpressionLowering expressions,
      Map<String, ModelVariable> variables,
      TimeKind time) {
    this.module = module;
    this.expressions = expressions;
    this.variables = variables;
    this.time = time;
  }

  Command lower(PrismFile.CommandLine line) {
    Term guard = expressions.whole(Type.BOOL, line.guard());
    List<Term> weights = new ArrayList<>();
    for (PrismFile.Outcome outcome : line.outcomes()) {
      PrismExpr weight = outcome.weight();
      weights.add(weight == null ? PrismTerms.ONE : expressions.whole(Type.REAL, weight));
    }
    if (time == TimeKind.DISCRETE) {
      requireOne(
          line.outcomes().get(0).span().through(line.outcomes().get(weights.size() - 1).span()),
          weights);
    }
    List<Command.Branch> branches = new ArrayList<>();
    for (PrismFile.Outcome outcome : line.outcomes()) {
      branches.add(
          new Command.Branch(
              outcome.span(), List.of(), updates(outcome), weights.get(branches.size())));
    }
    return new Command(line.span(), null, null, guard, branches);
  }

  /**
   * Checks the sum of written numbers now, and has any other sum checked where the command is
   * enabled.
   */
  private static void requireOne(Span span, List<Term> weights) {
    if (weights.stream().allMatch(Term.Constant.class::isInstance)) {
      try {
        Requirements.requireOne(
            Reals.sum(Lists.mapped(weights, weight -> ((Term.Constant) weight).value().asReal())));
      } catch (Failure failure) {
        throw new ScriptError(span, failure);
      }
    } else {
      weights.set(
          0,
          Term.Primitive.of(
              span,
              Type.REAL,
              Operator.SHARE_OF_ONE,
              weights.get(0),
              PrismTerms.sum(span, weights)));
    }
  }

  private List<Command.Update> updates(PrismFile.Outcome outcome) {
    List<Command.Update> updates = new ArrayList<>();
    Set<String> assigned = new HashSet<>();
    for (PrismFile.Assignment assignment : outcome.assignments()) {
      ModelVariable target = target(assignment.variable());
      if (!assigned.add(target.name())) {
        throw new ScriptError(
            assignment.span(),
            "this update sets `" + target.name() + "` twice",
            "remove one of the two");
      }
      Term value = expressions.whole(target.variable().type(), assignment.value());
      if (!value.equals(target.variable().read())) {
        updates.add(
            new Command.Update(target.position(), target.inRange(assignment.span(), value)));
      }
    }
    return updates;
  }

  private ModelVariable target(PrismExpr.Identifier written) {
    PrismExpr.Identifier name = module.renamed(written);
    ModelVariable target = variables.get(name.text());
    if (target == null) {
      // An unknown name gets its usual error.
      expressions.whole(written);
      throw new ScriptError(
          name.span(),
          "`" + name.text() + "` is not a variable, so it cannot be updated",
          "update a variable of this module, or a global one");
    }
    if (!target.module().isEmpty() && !target.module().equals(module.name())) {
      throw new ScriptError(
          name.span(),
          "the module `"
              + module.name()
              + "` cannot update `"
              + name.text()
              + "`, which belongs to `"
              + target.module()
              + "`",
          "let both modules share an action, or declare the variable `global`");
    }
    return target;
  }
}
