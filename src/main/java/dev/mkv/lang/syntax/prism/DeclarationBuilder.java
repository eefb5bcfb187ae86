package dev.mkv.lang.syntax.prism;

import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.antlr.PrismBaseVisitor;
import dev.mkv.lang.syntax.antlr.PrismParser;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns the parse trees of declarations into those of a {@link PrismFile}. */
final class DeclarationBuilder extends PrismBaseVisitor<PrismFile.Declaration> {
  private final PrismExprBuilder exprs;

  /** The commands of the module that is being read. */
  private final List<PrismFile.CommandLine> commands = new ArrayList<>();

  DeclarationBuilder(Source source) {
    exprs = new PrismExprBuilder(source);
  }

  /** Takes a command as soon as it is parsed, so that the tree of a long module is never held. */
  void add(PrismParser.CommandContext tree) {
    List<PrismFile.Outcome> outcomes = new ArrayList<>();
    if (tree.update() != null) {
      outcomes.add(outcome(exprs.span(tree.update()), null, tree.update()));
    }
    for (PrismParser.BranchContext branch : tree.branch()) {
      PrismExpr weight =
          branch.expression().size() == 1
              ? exprs.visit(branch.expression(0))
              : new PrismExpr.NotRead(exprs.span(branch), "interval models");
      outcomes.add(outcome(exprs.span(branch), weight, branch.update()));
    }
    String action = tree.name() == null ? "" : tree.name().getText();
    commands.add(
        new PrismFile.CommandLine(
            exprs.span(tree), action, exprs.visit(tree.expression()), outcomes));
  }

  private PrismFile.Outcome outcome(
      Span span, @Nullable PrismExpr weight, PrismParser.UpdateContext update) {
    List<PrismFile.Assignment> assignments = new ArrayList<>();
    for (PrismParser.AssignmentContext each : update.assignment()) {
      assignments.add(
          new PrismFile.Assignment(
              exprs.span(each), exprs.name(each.name()), exprs.visit(each.expression())));
    }
    return new PrismFile.Outcome(span, weight, assignments);
  }

  @Override
  public PrismFile.Declaration visitTypePart(PrismParser.TypePartContext tree) {
    return new PrismFile.TypeKeyword(exprs.span(tree));
  }

  @Override
  public PrismFile.Declaration visitPropertyPart(PrismParser.PropertyPartContext tree) {
    return tree.definition() != null
        ? visit(tree.definition())
        : new PrismFile.PropertyLine(
            tree.STRING() == null ? null : exprs.quoted(tree.STRING().getSymbol()),
            exprs.visit(tree.expression()));
  }

  @Override
  public PrismFile.Declaration visitConstant(PrismParser.ConstantContext tree) {
    return new PrismFile.ConstantLine(
        exprs.name(tree.name()), type(tree.type), exprs.optional(tree.expression()));
  }

  @Override
  public PrismFile.Declaration visitOldConstant(PrismParser.OldConstantContext tree) {
    return new PrismFile.ConstantLine(
        exprs.name(tree.name()), type(tree.type), exprs.optional(tree.expression()));
  }

  private static String type(@Nullable Token word) {
    String type = word == null ? "int" : word.getText();
    return type.equals("rate") || type.equals("prob") ? "double" : type;
  }

  @Override
  public PrismFile.Declaration visitFormula(PrismParser.FormulaContext tree) {
    return new PrismFile.FormulaLine(exprs.name(tree.name()), exprs.visit(tree.expression()));
  }

  @Override
  public PrismFile.Declaration visitLabel(PrismParser.LabelContext tree) {
    return new PrismFile.LabelLine(
        exprs.quoted(tree.STRING().getSymbol()), exprs.visit(tree.expression()));
  }

  @Override
  public PrismFile.Declaration visitGlobalPart(PrismParser.GlobalPartContext tree) {
    return variable(tree.variable());
  }

  private PrismFile.VariableLine variable(PrismParser.VariableContext tree) {
    return new PrismFile.VariableLine(
        exprs.name(tree.name()),
        tree.type != null && tree.type.getText().equals("bool"),
        tree.type != null ? List.of() : List.of(exprs.visit(tree.low), exprs.visit(tree.high)),
        exprs.optional(tree.initial));
  }

  @Override
  public PrismFile.Declaration visitModulePart(PrismParser.ModulePartContext tree) {
    var module =
        new PrismFile.WrittenModule(
            exprs.name(tree.name()),
            tree.variable().stream().map(this::variable).toList(),
            List.copyOf(commands));
    commands.clear();
    return module;
  }

  @Override
  public PrismFile.Declaration visitRenamedPart(PrismParser.RenamedPartContext tree) {
    return new PrismFile.RenamedModule(
        exprs.name(tree.name(0)),
        exprs.name(tree.name(1)),
        tree.renaming().stream().flatMap(pair -> renamings(pair.name()).stream()).toList());
  }

  /** The renamings of a list in which each old name is followed by its new one. */
  private List<PrismFile.Renaming> renamings(List<PrismParser.NameContext> names) {
    List<PrismFile.Renaming> renamings = new ArrayList<>();
    for (int k = 0; k < names.size(); k += 2) {
      renamings.add(new PrismFile.Renaming(exprs.name(names.get(k)), exprs.name(names.get(k + 1))));
    }
    return renamings;
  }

  @Override
  public PrismFile.Declaration visitRewardsPart(PrismParser.RewardsPartContext tree) {
    List<PrismFile.RewardItem> items = new ArrayList<>();
    for (PrismParser.RewardItemContext item : tree.rewardItem()) {
      PrismExpr.Identifier action =
          item.name() != null
              ? exprs.name(item.name())
              : item.bracket != null
                  ? new PrismExpr.Identifier(exprs.span(item.bracket), "")
                  : null;
      items.add(
          new PrismFile.RewardItem(
              action, exprs.visit(item.expression(0)), exprs.visit(item.expression(1))));
    }
    return new PrismFile.RewardsBlock(
        exprs.span(tree),
        tree.STRING() == null ? null : exprs.quoted(tree.STRING().getSymbol()),
        items);
  }

  @Override
  public PrismFile.Declaration visitInitPart(PrismParser.InitPartContext tree) {
    return new PrismFile.InitBlock(exprs.span(tree), exprs.visit(tree.expression()));
  }

  @Override
  public PrismFile.Declaration visitSystemPart(PrismParser.SystemPartContext tree) {
    return new PrismFile.SystemBlock(exprs.span(tree), composition(tree.process()));
  }

  private PrismFile.Composition composition(PrismParser.ProcessContext tree) {
    if (tree instanceof PrismParser.ParallelContext both) {
      return new PrismFile.InParallel(
          composition(both.process(0)),
          composition(both.process(1)),
          both.op.getText().equals("||") ? null : both.name().stream().map(exprs::name).toList());
    }
    if (tree instanceof PrismParser.HidingContext hiding) {
      var hidden = new PrismExpr.Identifier(exprs.span(tree), "");
      return new PrismFile.Relabelled(
          composition(hiding.process()),
          hiding.name().stream()
              .map(name -> new PrismFile.Renaming(exprs.name(name), hidden))
              .toList());
    }
    if (tree instanceof PrismParser.RelabellingContext renamed) {
      return new PrismFile.Relabelled(composition(renamed.process()), renamings(renamed.name()));
    }
    return tree instanceof PrismParser.ProcessGroupContext group
        ? composition(group.process())
        : new PrismFile.ModuleUse(exprs.name(((PrismParser.ModuleNameContext) tree).name()));
  }
}
