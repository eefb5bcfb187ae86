package dev.mkv.model.rules;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.StateLayout;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.SparseDistribution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One part of a chain, lowered and ready to join the others. Its updates and its layout number the
 * variables as the whole chain does.
 *
 * @param axes its variables
 * @param state its state, as a term over them
 * @param moves its commands, none of which names a source or is enabled in an absorbing state
 * @param shares what it contributes to each of its events if that happens in all parts at once
 * @param absorbing where it is in an absorbing state
 * @param start where it starts, over its own cells, or null if it does not say
 */
record Component(
    Span span,
    List<StateSpace.Axis> axes,
    StateLayout layout,
    Term state,
    JointCommand.Part moves,
    Map<String, List<JointCommand.Part>> shares,
    Term absorbing,
    Term where,
    @Nullable SparseDistribution start) {

  /** Rules with their variables renamed, as a part whose first variable is at {@code offset}. */
  static Component of(
      ChainRules rules, List<StateSpace.Axis> axes, int offset, UnaryOperator<Term> rename) {
    GuardedCommands lowered = rules.commands;
    Term moving = not(lowered.absorbing());
    UnaryOperator<Command> place = command -> placed(command, moving, offset).map(rename);
    List<Command> commands = new ArrayList<>(Lists.mapped(lowered.general(), place));
    for (List<Command> named : lowered.bySource().values()) {
      named.forEach(command -> commands.add(place.apply(lowered.withSourceInGuard(command))));
    }
    List<JointCommand> joints = Lists.mapped(lowered.joints(), joint -> joint.map(place, rename));
    var moves =
        new JointCommand.Part(commands, joints, rules.isDiscrete() ? lowered.completion() : null);
    Term absorbing = rename.apply(lowered.absorbing());
    return new Component(
        lowered.span(),
        axes,
        rules.space.layout().shifted(offset),
        rename.apply(lowered.state()),
        moves,
        shares(moves),
        lowered.completion().waits() ? Term.or(absorbing, not(moves.guard())) : absorbing,
        rename.apply(lowered.where()),
        rules.start().orElse(null));
  }

  static Term not(Term condition) {
    return condition.equals(Term.FALSE)
        ? Term.TRUE
        : new Term.If(Type.BOOL, condition, Term.FALSE, Term.TRUE);
  }

  /** The name of an event, which is empty for none. */
  static String name(Command.@Nullable Event event) {
    return event == null ? "" : event.name();
  }

  /** An event by its name alone. A part's birth is no birth of the whole chain. */
  static Command.@Nullable Event plain(Command.@Nullable Event event) {
    return name(event).isEmpty() ? null : new Command.Event(name(event));
  }

  /** A command as its share of a joint move, which carries the event for all its parts. */
  static Command unnamed(Command command) {
    return new Command(command.span(), null, null, command.guard(), command.branches());
  }

  private static Command placed(Command command, Term moving, int offset) {
    List<Command.Branch> branches = new ArrayList<>();
    for (Command.Branch branch : command.branches()) {
      branches.add(
          branch.withUpdates(
              Lists.mapped(
                  branch.updates(),
                  update ->
                      new Command.Update(
                          update.variable() + offset, update.path(), update.value()))));
    }
    return new Command(
        command.span(), plain(command.event()), null, Term.and(moving, command.guard()), branches);
  }

  private static Map<String, List<JointCommand.Part>> shares(JointCommand.Part moves) {
    Map<String, List<JointCommand.Part>> shares = new HashMap<>();
    Function<Command.@Nullable Event, JointCommand.Part> share =
        event ->
            shares
                .computeIfAbsent(
                    name(event),
                    any ->
                        List.of(new JointCommand.Part(new ArrayList<>(), new ArrayList<>(), null)))
                .get(0);
    moves
        .commands()
        .forEach(command -> share.apply(command.event()).commands().add(unnamed(command)));
    moves
        .joints()
        .forEach(
            joint ->
                share
                    .apply(joint.event())
                    .joints()
                    .add(new JointCommand(joint.span(), null, joint.parts())));
    return shares;
  }
}
