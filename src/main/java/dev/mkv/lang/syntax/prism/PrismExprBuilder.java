package dev.mkv.lang.syntax.prism;

import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.antlr.PrismBaseVisitor;
import dev.mkv.lang.syntax.antlr.PrismParser;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns the parse trees of expressions into {@link PrismExpr}s. */
final class PrismExprBuilder extends PrismBaseVisitor<PrismExpr> {
  private static final int MAX_NUMERAL_LENGTH = 10_000;
  private static final int MAX_EXPONENT = 10_000;

  private final Source source;

  PrismExprBuilder(Source source) {
    this.source = source;
  }

  Span span(ParserRuleContext tree) {
    return new Span(source, tree.start.getStartIndex(), tree.stop.getStopIndex() + 1);
  }

  Span span(Token token) {
    return new Span(source, token.getStartIndex(), token.getStopIndex() + 1);
  }

  PrismExpr.Identifier name(PrismParser.NameContext tree) {
    return new PrismExpr.Identifier(span(tree), tree.start.getText());
  }

  PrismExpr.QuotedName quoted(Token token) {
    String text = token.getText();
    return new PrismExpr.QuotedName(span(token), text.substring(1, text.length() - 1));
  }

  @Nullable PrismExpr optional(PrismParser.@Nullable ExpressionContext tree) {
    return tree == null ? null : visit(tree);
  }

  private List<PrismExpr> all(List<PrismParser.ExpressionContext> trees) {
    return trees.stream().map(this::visit).toList();
  }

  @Override
  public PrismExpr visitLiteral(PrismParser.LiteralContext tree) {
    return switch (tree.value.getType()) {
      case PrismParser.NUMBER -> numeral(span(tree), tree.value.getText());
      case PrismParser.STRING -> quoted(tree.value);
      default -> new PrismExpr.Truth(span(tree), tree.value.getType() == PrismParser.TRUE);
    };
  }

  private static PrismExpr numeral(Span span, String text) {
    int mark = Math.max(text.indexOf('e'), text.indexOf('E'));
    if (text.length() > MAX_NUMERAL_LENGTH
        || (mark >= 0 && Math.abs(Double.parseDouble(text.substring(mark + 1))) > MAX_EXPONENT)) {
      throw new ScriptError(
          span,
          "this number is too long or too large to hold",
          "keep its length and its exponent below 10,000");
    }
    return new PrismExpr.Numeral(span, new BigDecimal(text), mark < 0 && text.indexOf('.') < 0);
  }

  @Override
  public PrismExpr visitReference(PrismParser.ReferenceContext tree) {
    return name(tree.name());
  }

  @Override
  public PrismExpr visitCall(PrismParser.CallContext tree) {
    String function = tree.function.getText();
    return function.equals("multi")
        ? new PrismExpr.NotRead(span(tree), "multi-objective properties")
        : new PrismExpr.Application(span(tree), function, all(tree.expression()));
  }

  @Override
  public PrismExpr visitOldCall(PrismParser.OldCallContext tree) {
    return new PrismExpr.Application(span(tree), tree.name().getText(), all(tree.expression()));
  }

  @Override
  public PrismExpr visitGroup(PrismParser.GroupContext tree) {
    return visit(tree.path());
  }

  @Override
  public PrismExpr visitPrefix(PrismParser.PrefixContext tree) {
    return new PrismExpr.Application(
        span(tree), tree.op.getText(), List.of(visit(tree.expression())));
  }

  @Override
  public PrismExpr visitConditional(PrismParser.ConditionalContext tree) {
    return new PrismExpr.Application(span(tree), "?", all(tree.expression()));
  }

  @Override
  public PrismExpr visitInfix(PrismParser.InfixContext tree) {
    List<PrismExpr> operands = new ArrayList<>(2);
    List<String> operators = new ArrayList<>(1);
    String family = family(tree.op.getText());
    PrismParser.ExpressionContext left = tree;
    while (left instanceof PrismParser.InfixContext link
        && family(link.op.getText()).equals(family)) {
      operands.add(visit(link.expression(1)));
      operators.add(link.op.getText());
      left = link.expression(0);
    }
    operands.add(visit(left));
    Collections.reverse(operands);
    Collections.reverse(operators);
    return new PrismExpr.Infix(span(tree), operands, operators);
  }

  /** The operator that stands for those which may share a run with this one. */
  private static String family(String operator) {
    return operator.equals("-") ? "+" : operator.equals("/") ? "*" : operator;
  }

  @Override
  public PrismExpr visitTemporal(PrismParser.TemporalContext tree) {
    return new PrismExpr.Temporal(
        span(tree),
        tree.TEMPORAL().getText(),
        limits(tree.limits()),
        List.of(visit(tree.expression())));
  }

  @Override
  public PrismExpr visitPath(PrismParser.PathContext tree) {
    PrismExpr path = visit(tree.expression());
    for (PrismParser.UntilContext until : tree.until()) {
      path =
          new PrismExpr.Temporal(
              span(tree),
              until.op.getText(),
              limits(until.limits()),
              List.of(path, visit(until.expression())));
    }
    return path;
  }

  private List<PrismExpr.PathLimit> limits(PrismParser.@Nullable LimitsContext tree) {
    if (tree == null) {
      return List.of();
    }
    return tree.range() != null
        ? List.of(limit(tree, null, tree.structure(), tree.range()))
        : tree.limit().stream()
            .map(each -> limit(each, each.name(), each.structure(), each.range()))
            .toList();
  }

  private PrismExpr.PathLimit limit(
      ParserRuleContext whole,
      PrismParser.@Nullable NameContext word,
      PrismParser.@Nullable StructureContext structure,
      PrismParser.RangeContext range) {
    List<PrismExpr> values = all(range.expression());
    List<PrismExpr.Comparand> ends =
        range.relation() != null
            ? List.of(new PrismExpr.Comparand(range.relation().getText(), values.get(0)))
            : List.of(
                new PrismExpr.Comparand(">=", values.get(0)),
                new PrismExpr.Comparand("<=", values.get(values.size() - 1)));
    String measure = word != null ? word.getText() : structure != null ? "rew" : "time";
    return new PrismExpr.PathLimit(
        span(whole), measure, structure == null ? null : visit(structure.expression()), ends);
  }

  @Override
  public PrismExpr visitQuery(PrismParser.QueryContext tree) {
    return filtered(query(tree, null, tree.question(), visit(tree.path())), tree.oldFilter());
  }

  @Override
  public PrismExpr visitRewardQuery(PrismParser.RewardQueryContext tree) {
    PrismExpr structure = tree.structure() == null ? null : visit(tree.structure().expression());
    return filtered(
        query(tree, structure, tree.question(), visit(tree.rewardPath())), tree.oldFilter());
  }

  private PrismExpr.OperatorQuery query(
      ParserRuleContext tree,
      @Nullable PrismExpr structure,
      PrismParser.QuestionContext question,
      PrismExpr path) {
    String word = tree.start.getText();
    return new PrismExpr.OperatorQuery(
        span(tree),
        word.substring(0, 1),
        structure,
        question.EXTREME() != null ? question.EXTREME().getText() : word.substring(1),
        question.relation() == null
            ? null
            : new PrismExpr.Comparand(question.relation().getText(), visit(question.expression())),
        path);
  }

  /** A query with its filter in braces, as the {@code filter} that means the same. */
  private PrismExpr filtered(
      PrismExpr.OperatorQuery query, PrismParser.@Nullable OldFilterContext filter) {
    if (filter == null) {
      return query;
    }
    List<String> extremes =
        filter.EXTREME().stream().map(TerminalNode::getText).distinct().toList();
    String kind =
        query.bound() != null
            ? "forall"
            : extremes.isEmpty() ? "state" : extremes.size() == 1 ? extremes.get(0) : "range";
    return new PrismExpr.StateFilter(
        query.span(),
        new PrismExpr.Identifier(span(filter), kind),
        query,
        visit(filter.expression()));
  }

  @Override
  public PrismExpr visitCumulative(PrismParser.CumulativeContext tree) {
    return new PrismExpr.RewardPath(span(tree), "C", optional(tree.expression()));
  }

  @Override
  public PrismExpr visitInstantaneous(PrismParser.InstantaneousContext tree) {
    return new PrismExpr.RewardPath(span(tree), "I", visit(tree.expression()));
  }

  @Override
  public PrismExpr visitLongRun(PrismParser.LongRunContext tree) {
    return new PrismExpr.RewardPath(span(tree), "S", null);
  }

  @Override
  public PrismExpr visitReachability(PrismParser.ReachabilityContext tree) {
    return visit(tree.path());
  }

  @Override
  public PrismExpr visitQuantified(PrismParser.QuantifiedContext tree) {
    return new PrismExpr.NotRead(span(tree), "the CTL operators `A` and `E`");
  }

  @Override
  public PrismExpr visitFilter(PrismParser.FilterContext tree) {
    PrismExpr.Identifier kind =
        tree.symbol == null
            ? name(tree.name())
            : new PrismExpr.Identifier(
                span(tree.symbol),
                switch (tree.symbol.getText()) {
                  case "+" -> "sum";
                  case "&" -> "forall";
                  default -> "exists";
                });
    return new PrismExpr.StateFilter(
        span(tree), kind, visit(tree.expression(0)), optional(tree.expression(1)));
  }
}
