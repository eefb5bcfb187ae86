package dev.mkv.model.infinite;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.LatticeCriteria;
import dev.mkv.numeric.infinite.LineSegment;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.infinite.Undecided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is proved of the states of an infinite chain.
 *
 * @param verdict the kind that all its states have
 * @param closed a finite closed class, in words, if one was found; then they have no one kind
 */
public record Recurrence(RecurrenceVerdict verdict, @Nullable String closed) {
  static Recurrence of(Model model) {
    try {
      ChainRules rules = FarStates.of(model).rules();
      RecurrenceVerdict walk = isWalk(rules) ? ofWalk(rules) : null;
      if (walk != null
          && (walk.kind() != RecurrenceClass.UNKNOWN || rules.space.axes().size() > 1)) {
        return new Recurrence(walk, null);
      }
      return ofLine(FarStates.of(model).line());
    } catch (Undecided undecided) {
      return new Recurrence(RecurrenceVerdict.unknown(undecided.reason()), null);
    }
  }

  /** What is known of the chain, as the rest of a sentence that starts with "it". */
  public String describe() {
    return closed == null
        ? verdict.describe()
        : "is not irreducible, as it never leaves "
            + closed
            + " (far out, "
            + verdict.reason()
            + ")";
  }

  private static Recurrence ofLine(LineChain line) {
    RecurrenceClass kind = RecurrenceClass.POSITIVE;
    List<String> reasons = new ArrayList<>();
    for (ClassifiedTail side : line.sides()) {
      kind = side.kind().compareTo(kind) > 0 ? side.kind() : kind;
      reasons.add(side.verdict().reason());
    }
    String reason = String.join("; ", reasons.stream().distinct().toList());
    RecurrenceVerdict verdict =
        kind == RecurrenceClass.POSITIVE && !ClassifiedTail.returnTogether(line.sides())
            ? new RecurrenceVerdict(
                RecurrenceClass.RETURNS,
                reason + "; so it comes back, but a jump to the other side may take long to undo")
            : new RecurrenceVerdict(kind, reason);
    Truncation truncation = line.focus().truncation().withAllWaysOut();
    LineSegment segment = truncation.segment();
    List<Integer> closed = segment.closedClasses();
    if (!closed.isEmpty() && !line.rules.definition.states().reachableOnly()) {
      ClassStructure structure = truncation.chain().analysis().structure();
      Value states = truncation.chain().states(structure.states(closed.get(0)));
      return new Recurrence(
          RecurrenceVerdict.unknown(verdict.reason()), Notation.of(new SetValue(states.items())));
    }
    boolean proved =
        kind == RecurrenceClass.UNKNOWN
            || verdict.kind() == RecurrenceClass.RETURNS
            || (kind == RecurrenceClass.TRANSIENT
                ? segment.alwaysEnds(new BitSet())
                : segment.isIrreducible());
    return new Recurrence(
        proved
            ? verdict
            : RecurrenceVerdict.unknown(
                verdict.reason() + ", but not every state is shown to reach every other"),
        null);
  }

  /** Whether the states are a whole lattice, and the rules only add to each variable. */
  private static boolean isWalk(ChainRules rules) {
    List<Variable> variables = rules.space.variables();
    boolean walk =
        !rules.hasWhere()
            && rules.commands.bySource().isEmpty()
            && rules.commands.absorbing() instanceof Term.Constant;
    for (StateSpace.Axis axis : rules.space.axes()) {
      IntRange range = axis.domain().range();
      walk &=
          !axis.list()
              && range != null
              && range.lacksFirst()
              && range.lacksLast()
              && range.step() == 1;
    }
    for (Command rule : rules.commands.general()) {
      walk &= !Terms.mentions(rule.guard(), variables);
      for (Command.Branch branch : rule.branches()) {
        walk &= onlyAdds(branch, variables);
      }
    }
    return walk;
  }

  private static boolean onlyAdds(Command.Branch branch, List<Variable> variables) {
    Term weight = branch.weight();
    boolean adds = weight == null || !Terms.mentions(weight, variables);
    for (Term.Loop loop : branch.loops()) {
      adds &=
          !Terms.mentions(loop.source(), variables) && !Terms.mentions(loop.filter(), variables);
    }
    for (Command.Update update : branch.updates()) {
      adds &= isShift(update.value(), variables.get(update.variable()), variables);
    }
    return adds;
  }

  /** Whether a term is one variable plus something that reads no variable of the state. */
  private static boolean isShift(Term term, Variable own, List<Variable> all) {
    if (!(term instanceof Term.Primitive sum)) {
      return term instanceof Term.Read read && read.variable().equals(own);
    }
    if (sum.operator() != Operator.ADD && sum.operator() != Operator.SUBTRACT) {
      return false;
    }
    Term left = sum.operands().get(0);
    Term right = sum.operands().get(1);
    return Terms.mentions(right, all)
        ? sum.operator() == Operator.ADD && !Terms.mentions(left, all) && isShift(right, own, all)
        : isShift(left, own, all);
  }

  private static RecurrenceVerdict ofWalk(ChainRules rules) {
    long[] origin = new long[rules.space.axes().size()];
    Arrays.setAll(origin, k -> rules.space.axes().get(k).domain().ordinal(Value.of(0)));
    SparseDistribution moves = rules.model.row(origin).moves();
    List<long[]> steps =
        Lists.mapped(
            moves.states(),
            target -> {
              long[] step = new long[origin.length];
              Arrays.setAll(step, k -> target[k] - origin[k]);
              return step;
            });
    return LatticeCriteria.verdict(steps, moves.weights());
  }
}
