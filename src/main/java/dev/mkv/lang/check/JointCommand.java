package dev.mkv.lang.check;

import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A move that several parts of a chain make at once. It is formed state by state: each part picks
 * one branch of one of its enabled commands, the weights multiply, and all the updates are made. No
 * two parts may update the same cell.
 *
 * @param event what happens when the move is made, beside the events of the parts' own commands
 */
public record JointCommand(Span span, Command.@Nullable Event event, List<Part> parts) {
  /** The most moves that it may have from one state. */
  public static final int MAX_MOVES = 1 << 22;

  /**
   * What one part can contribute. None of its commands names a source.
   *
   * @param joints moves that several of its own parts make at once
   * @param step null if the part must have an enabled command for the move to happen. Otherwise it
   *     takes a step in discrete time, whose row is completed in this way, and waits where it has
   *     no enabled command. Then all the parts must step, and the chain must have no other command.
   */
  public record Part(
      List<Command> commands, List<JointCommand> joints, @Nullable RowCompletion step) {
    /** The condition under which it has an enabled command. */
    public Term guard() {
      List<Term> guards = new ArrayList<>(Lists.mapped(commands, Command::guard));
      joints.forEach(joint -> guards.add(joint.guard()));
      return Terms.anyOf(guards);
    }

    private Part mapCommands(UnaryOperator<Command> function) {
      return new Part(
          Lists.mapped(commands, function),
          Lists.mapped(joints, joint -> joint.mapCommands(function)),
          step);
    }
  }

  /** Whether it is one step of all the parts of a discrete chain. */
  public boolean isStep() {
    return parts.get(0).step != null;
  }

  /** The condition under which it is enabled. A step is enabled unless every part would wait. */
  public Term guard() {
    List<Term> guards = Lists.mapped(parts, Part::guard);
    return isStep() ? Terms.anyOf(guards) : Terms.allOf(guards);
  }

  /** The commands of its parts, at any depth. */
  public List<Command> commands() {
    List<Command> all = new ArrayList<>();
    for (Part part : parts) {
      all.addAll(part.commands);
      part.joints.forEach(joint -> all.addAll(joint.commands()));
    }
    return all;
  }

  /** It with a function applied to each of its {@link #commands}. */
  public JointCommand mapCommands(UnaryOperator<Command> function) {
    return new JointCommand(span, event, Lists.mapped(parts, part -> part.mapCommands(function)));
  }
}
