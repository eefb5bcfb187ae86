package dev.mkv.lang.syntax;

import dev.mkv.lang.syntax.antlr.MkvParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.jspecify.annotations.Nullable;

/** Turns ANTLR's tree of a statement, and of the lines of a chain, into ours. */
final class StatementBuilder {
  private final TokenStream tokens;
  private final List<ScriptError> errors;
  private final ExprBuilder exprs;
  private final Map<MkvParser.BodyContext, List<ChainLine>> bodies = new HashMap<>();

  StatementBuilder(Source source, TokenStream tokens, List<ScriptError> errors) {
    this.tokens = tokens;
    this.errors = errors;
    this.exprs = new ExprBuilder(source, this);
  }

  Statement statement(MkvParser.StatementContext tree) {
    Span span = exprs.span(tree);
    if (tree instanceof MkvParser.ChainStatementContext chain) {
      return new Statement.Chain(
          span,
          exprs.name(chain.NAME()),
          chain.CONTINUOUS() != null,
          parameters(chain.parameters()),
          lines(chain.body()));
    }
    if (tree instanceof MkvParser.LetStatementContext let) {
      return new Statement.Let(span, exprs.name(let.NAME()), exprs.visit(let.expression()));
    }
    if (tree instanceof MkvParser.ParamStatementContext param) {
      return new Statement.Param(span, parameter(param.parameter()));
    }
    if (tree instanceof MkvParser.FnStatementContext fn) {
      return new Statement.Fn(
          span, exprs.name(fn.NAME()), parameters(fn.parameters()), exprs.visit(fn.expression()));
    }
    if (tree instanceof MkvParser.ImportStatementContext module) {
      return module.NAME() != null
          ? new Statement.Import(span, module.NAME().getText(), false)
          : new Statement.Import(span, exprs.quoted(module.STRING().getSymbol()).text(), true);
    }
    if (tree instanceof MkvParser.UseStatementContext use) {
      return new Statement.Use(span, exprs.visit(use.expression()));
    }
    if (tree instanceof MkvParser.AssertStatementContext claim) {
      return new Statement.Assert(span, exprs.visit(claim.expression()));
    }
    if (span.text().startsWith("- ") && span.line() > 1) {
      throw new ScriptError(
          span,
          "this line starts a new statement, so it subtracts nothing from the one above",
          "end the line above with the `-`; for a negative number, leave out the space");
    }
    return new Statement.Print(
        span, exprs.visit(((MkvParser.PrintStatementContext) tree).expression()));
  }

  /** The words among a run of tokens. */
  List<String> words(int first, int last) {
    List<String> words = new ArrayList<>();
    for (int at = first; at <= last; at++) {
      Token token = tokens.get(at);
      if (!token.getText().isEmpty()
          && Character.isUnicodeIdentifierPart(token.getText().codePointAt(0))) {
        words.add(token.getText());
      }
    }
    return words;
  }

  private List<Statement.Parameter> parameters(MkvParser.@Nullable ParametersContext tree) {
    return tree == null ? List.of() : ExprBuilder.each(tree.parameter(), this::parameter);
  }

  private Statement.Parameter parameter(MkvParser.ParameterContext tree) {
    return new Statement.Parameter(
        exprs.name(tree.NAME()), type(tree.type()), exprs.optional(tree.expression()));
  }

  private TypeName type(MkvParser.TypeContext tree) {
    if (tree instanceof MkvParser.ListTypeContext list) {
      return new TypeName.ListOf(type(list.type()));
    }
    if (tree instanceof MkvParser.AppliedTypeContext applied) {
      return new TypeName.Applied(
          new TypeName.Word(exprs.span(tree), applied.NAME().getText()), type(applied.type()));
    }
    if (tree instanceof MkvParser.SetTypeContext set) {
      return new TypeName.SetOf(type(set.type()));
    }
    if (tree instanceof MkvParser.TupleTypeContext tuple) {
      return new TypeName.Tuple(ExprBuilder.each(tuple.type(), this::type));
    }
    if (tree instanceof MkvParser.RecordTypeContext fields) {
      return new TypeName.Fields(
          ExprBuilder.each(fields.NAME(), name -> name.getText()),
          ExprBuilder.each(fields.type(), this::type));
    }
    return new TypeName.Word(exprs.span(tree), tree.getText());
  }

  /** The lines of a body so far. Each call builds the new ones, and lets go of their trees. */
  List<ChainLine> lines(MkvParser.BodyContext body) {
    List<ChainLine> lines = bodies.computeIfAbsent(body, any -> new ArrayList<>());
    for (MkvParser.LineContext tree : body.line()) {
      try {
        lines.add(tree.exception == null ? line(tree) : broken(tree));
      } catch (ScriptError error) {
        errors.add(error);
        lines.add(broken(tree));
      }
      body.children.remove(tree);
    }
    return lines;
  }

  private ChainLine broken(MkvParser.LineContext tree) {
    return new ChainLine.Broken(
        exprs.span(tree), words(tree.start.getTokenIndex(), tree.stop.getTokenIndex()));
  }

  private ChainLine line(MkvParser.LineContext tree) {
    Span span = exprs.span(tree);
    if (tree instanceof MkvParser.RuleLineContext rule) {
      return new ChainLine.Rule(
          span,
          event(rule.event()),
          exprs.optional(rule.source),
          exprs.optional(rule.guard),
          branches(rule.branch()));
    }
    if (tree instanceof MkvParser.StatesLineContext states) {
      List<Expr> items = exprs.all(states.operand());
      int last = items.size() - 1;
      return states.WHERE() == null
          ? new ChainLine.States(span, items, null)
          : new ChainLine.States(span, items.subList(0, last), items.get(last));
    }
    if (tree instanceof MkvParser.ActionLineContext action) {
      return new ChainLine.Action(
          span,
          exprs.name(action.NAME()),
          exprs.visit(action.operand(0)),
          exprs.optional(action.operand(1)));
    }
    if (tree instanceof MkvParser.StartLineContext start) {
      return new ChainLine.Start(span, branches(start.branch()));
    }
    if (tree instanceof MkvParser.ReachableLineContext reachable) {
      return new ChainLine.Reachable(span, exprs.visit(reachable.operand()));
    }
    if (tree instanceof MkvParser.LetLineContext let) {
      return new ChainLine.Let(span, exprs.name(let.NAME()), exprs.visit(let.expression()));
    }
    if (tree instanceof MkvParser.AbsorbingLineContext absorbing) {
      return new ChainLine.Absorbing(span, exprs.all(absorbing.operand()));
    }
    if (tree instanceof MkvParser.BirthDeathLineContext move) {
      return new ChainLine.BirthDeath(
          span, event(move.event()), move.BIRTH() != null, exprs.visit(move.operand()));
    }
    if (tree instanceof MkvParser.MatrixLineContext matrix) {
      return new ChainLine.Matrix(span, exprs.visit(matrix.operand()));
    }
    if (tree instanceof MkvParser.SamplerLineContext sampler) {
      return new ChainLine.Sampler(span, method(sampler), exprs.visit(sampler.operand()));
    }
    if (tree instanceof MkvParser.PartLineContext part) {
      Expr.Name name = exprs.name(part.NAME());
      return part.body() == null
          ? new ChainLine.Part(span, name, exprs.visit(part.expression()))
          : new ChainLine.WrittenPart(span, name, lines(part.body()));
    }
    if (tree instanceof MkvParser.TogetherLineContext together) {
      return new ChainLine.Together(span, ExprBuilder.each(together.NAME(), exprs::name));
    }
    if (tree instanceof MkvParser.EmitLineContext emit) {
      return new ChainLine.Emit(span, exprs.visit(emit.operand()));
    }
    return new ChainLine.Scaling(span, ((MkvParser.ScalingLineContext) tree).NORMALIZE() != null);
  }

  private Expr.@Nullable Name event(MkvParser.@Nullable EventContext tree) {
    return tree == null ? null : exprs.name(tree.NAME());
  }

  private static ChainLine.Method method(MkvParser.SamplerLineContext line) {
    if (line.GIBBS() != null) {
      return line.SWEEP() == null ? ChainLine.Method.GIBBS : ChainLine.Method.SWEEP;
    }
    return line.BARKER() == null ? ChainLine.Method.METROPOLIS : ChainLine.Method.BARKER;
  }

  private List<ChainLine.Branch> branches(List<MkvParser.BranchContext> trees) {
    for (int k = 1; k < trees.size(); k++) {
      Token before = trees.get(k - 1).stop;
      MkvParser.BranchContext branch = trees.get(k);
      boolean digits =
          before.getType() == MkvParser.NUMBER
              && branch.getChildCount() == 1
              && branch.start.getType() == MkvParser.NUMBER;
      if (digits
          && trees.get(k - 1).weight != null
          && branch.start.getStartIndex() == before.getStopIndex() + 2) {
        throw new ScriptError(
            exprs.span(branch),
            "this looks like a decimal comma, but a comma starts another branch",
            "write `"
                + before.getText()
                + "."
                + branch.start.getText()
                + "`, or put a space after the comma");
      }
    }
    return ExprBuilder.each(
        trees,
        tree ->
            new ChainLine.Branch(
                exprs.span(tree),
                exprs.visit(tree.target),
                exprs.optional(tree.weight),
                exprs.loops(tree.loop())));
  }
}
