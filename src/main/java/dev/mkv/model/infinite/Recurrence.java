package dev.mkv.model.infinite;

import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.LineSegment;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.infinite.Undecided;
import java.util.ArrayList;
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
      RecurrenceVerdict walk = LatticeWalk.of(model).map(LatticeWalk::verdict).orElse(null);
      if (walk != null
          && (walk.kind() != RecurrenceClass.UNKNOWN || model.space().packing().cells() > 1)) {
        return new Recurrence(walk, null);
      }
      return ofLine(FarStates.of(model).levels());
    } catch (Undecided undecided) {
      String besides =
          undecided.reason().equals(LevelAxis.SEVERAL)
              ? ", and is not a walk with fixed steps on a whole lattice"
              : "";
      return new Recurrence(RecurrenceVerdict.unknown(undecided.reason() + besides), null);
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
                : isIrreducible(line, truncation, segment));
    String hint =
        line.hasPhases() && !line.isPartial()
            ? "; if some never occur, leave them out with `reachable from`"
            : "";
    return new Recurrence(
        proved
            ? verdict
            : RecurrenceVerdict.unknown(
                verdict.reason() + ", but not every state is shown to reach every other" + hint),
        null);
  }

  private static boolean isIrreducible(LineChain line, Truncation truncation, LineSegment segment) {
    return line.isPartial()
        ? segment.isIrreducibleFrom(
            truncation.chain().start(line.rules.model.start().orElseThrow()).states())
        : segment.isIrreducible();
  }
}
