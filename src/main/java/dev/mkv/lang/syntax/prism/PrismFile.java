package dev.mkv.lang.syntax.prism;

import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.prism.PrismExpr.Identifier;
import dev.mkv.lang.syntax.prism.PrismExpr.QuotedName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The declarations of a model or of a property file, in the order in which they were written. */
public record PrismFile(Source source, List<Declaration> declarations) {
  /** The declarations of one kind. */
  public <T extends Declaration> List<T> all(Class<T> kind) {
    return declarations.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Something that stands outside any module. */
  public sealed interface Declaration {}

  /** A keyword such as {@code dtmc}. */
  public record TypeKeyword(Span span) implements Declaration {}

  /** A constant, whose type is "int", "double" or "bool". It is open if it has no value. */
  public record ConstantLine(Identifier name, String type, @Nullable PrismExpr value)
      implements Declaration {}

  public record FormulaLine(Identifier name, PrismExpr value) implements Declaration {}

  public record LabelLine(QuotedName name, PrismExpr value) implements Declaration {}

  /**
   * A variable of a module, or a global one.
   *
   * @param range its least and greatest values; none for a bool or an unbounded int
   */
  public record VariableLine(
      Identifier name, boolean bool, List<PrismExpr> range, @Nullable PrismExpr initial)
      implements Declaration {}

  /** A module, written out or copied from another. */
  public sealed interface ModuleBlock extends Declaration {
    Identifier name();
  }

  public record WrittenModule(
      Identifier name, List<VariableLine> variables, List<CommandLine> commands)
      implements ModuleBlock {}

  public record RenamedModule(Identifier name, Identifier base, List<Renaming> renamings)
      implements ModuleBlock {}

  public record RewardsBlock(Span span, @Nullable QuotedName name, List<RewardItem> items)
      implements Declaration {}

  public record InitBlock(Span span, PrismExpr condition) implements Declaration {}

  public record SystemBlock(Span span, Composition composition) implements Declaration {}

  public record PropertyLine(@Nullable QuotedName name, PrismExpr value) implements Declaration {}

  /** A command, whose action is empty if it has none. */
  public record CommandLine(Span span, String action, PrismExpr guard, List<Outcome> outcomes) {}

  /** One update of a command, with its probability or rate if that was written. */
  public record Outcome(Span span, @Nullable PrismExpr weight, List<Assignment> assignments) {}

  public record Assignment(Span span, Identifier variable, PrismExpr value) {}

  public record Renaming(Identifier from, Identifier to) {}

  /**
   * A reward for a state if it has no action, and else for the moves with that action, which may be
   * empty.
   */
  public record RewardItem(@Nullable Identifier action, PrismExpr guard, PrismExpr value) {}

  /** An expression between {@code system} and {@code endsystem}. */
  public sealed interface Composition {}

  public record ModuleUse(Identifier name) implements Composition {}

  /** Two sides that synchronise on some actions, or on all that they share if those are null. */
  public record InParallel(Composition left, Composition right, @Nullable List<Identifier> actions)
      implements Composition {}

  /** A renaming of actions. One that is hidden is renamed to the empty name. */
  public record Relabelled(Composition inner, List<Renaming> renamings) implements Composition {}
}
