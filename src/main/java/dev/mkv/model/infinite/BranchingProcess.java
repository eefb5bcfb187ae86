package dev.mkv.model.infinite;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.numeric.branching.Extinction;
import dev.mkv.numeric.branching.Offspring;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A chain on 0, 1, 2 and so on that counts individuals, each of whom is replaced by its children,
 * independently and by one law. What happens at 0 is not part of that.
 *
 * @param inSteps whether each step is a generation. If not, only whether it dies out is the same as
 *     for generations.
 * @param staysAtZero whether 0 is absorbing
 */
public record BranchingProcess(Extinction extinction, boolean inSteps, boolean staysAtZero) {
  private record Recognised(@Nullable BranchingProcess process) {}

  /** The chain as a branching process, if its rules show that it is one. */
  public static Optional<BranchingProcess> of(Model model) {
    return Optional.ofNullable(
        model.attachment(Recognised.class, () -> new Recognised(recognise(model))).process);
  }

  private static @Nullable BranchingProcess recognise(Model model) {
    ChainRules rules = RuleBased.rulesOf(model);
    BranchingReader.Reading reading =
        rules != null && countsFromZero(rules) ? read(rules, 1) : null;
    if (rules == null || reading == null) {
      return null;
    }
    var extinction =
        new Extinction(
            reading.children(),
            model.workspace.settings(),
            model.workspace.numbers().isExact(),
            model.workspace.numbers().assumptions());
    if (!extinction.isSettled()) {
      return null;
    }
    boolean sameAtZero =
        rules.commands.bySource().isEmpty() && reading.inSteps() && read(rules, 0) != null;
    return new BranchingProcess(
        extinction, reading.inSteps(), sameAtZero || model.row(new long[1]).moves().size() == 0);
  }

  private static boolean countsFromZero(ChainRules rules) {
    StateSpace.Axis axis = rules.space.axes().get(0);
    IntRange range = axis.domain().range();
    return rules.space.axes().size() == 1
        && rules.matrix == null
        && axis.variable().type() == Type.INT
        && range != null
        && range.first() == 0
        && range.step() == 1
        && range.lacksLast()
        && rules.allows(new long[1])
        && rules.commands.bySource().keySet().stream().allMatch(source -> source.asLong() <= 0);
  }

  /** A rule that fails is left to the engines that read rows, which say where it fails. */
  private static BranchingReader.@Nullable Reading read(ChainRules rules, int least) {
    try {
      return new BranchingReader(rules, least).read();
    } catch (Failure | ScriptError other) {
      return null;
    }
  }

  /** The law of the number of ancestors. */
  public static Offspring ancestors(SparseDistribution start) {
    return Offspring.mixture(
        start.weights(), Lists.mapped(start.states(), state -> new Offspring.Fixed(state[0])));
  }
}
