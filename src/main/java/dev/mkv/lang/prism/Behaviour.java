package dev.mkv.lang.prism;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.syntax.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a module, or a composition of modules, can do: for each action in its alphabet, the commands
 * and joint commands that have it. The empty action has those that never synchronise. None of them
 * has an event yet.
 */
final class Behaviour {
  private final Map<String, JointCommand.Part> byAction = new LinkedHashMap<>();

  Map<String, JointCommand.Part> byAction() {
    return byAction;
  }

  private JointCommand.Part part(String action) {
    return byAction.computeIfAbsent(
        action, any -> new JointCommand.Part(new ArrayList<>(), new ArrayList<>(), null));
  }

  void add(String action, Command command) {
    part(action).commands().add(command);
  }

  private void add(String action, JointCommand.Part more) {
    part(action).commands().addAll(more.commands());
    part(action).joints().addAll(more.joints());
  }

  Behaviour relabelled(Map<String, String> actions) {
    var changed = new Behaviour();
    byAction.forEach((action, part) -> changed.add(actions.getOrDefault(action, action), part));
    return changed;
  }

  /** The actions in both alphabets. */
  Set<String> sharedWith(Behaviour other) {
    Set<String> shared = new LinkedHashSet<>(other.byAction.keySet());
    shared.retainAll(byAction.keySet());
    shared.remove("");
    return shared;
  }

  /**
   * Puts another behaviour in parallel with this one. An action among {@code together} needs both
   * of them.
   */
  void compose(Behaviour other, Set<String> together) {
    other.byAction.forEach(
        (action, part) -> {
          if (!together.contains(action)) {
            add(action, part);
          }
        });
    for (String action : together) {
      List<JointCommand.Part> parts = new ArrayList<>(factors(part(action)));
      parts.addAll(factors(other.part(action)));
      byAction.remove(action);
      List<JointCommand> joints = part(action).joints();
      if (parts.stream().noneMatch(Behaviour::isEmpty)) {
        JointCommand.Part first = parts.get(0);
        Span span =
            first.commands().isEmpty()
                ? first.joints().get(0).span()
                : first.commands().get(0).span();
        joints.add(new JointCommand(span, null, parts));
      }
    }
  }

  private static boolean isEmpty(JointCommand.Part part) {
    return part.commands().isEmpty() && part.joints().isEmpty();
  }

  /** The parts of a side that is one joint command, so that many modules make one flat product. */
  private static List<JointCommand.Part> factors(JointCommand.Part side) {
    return side.commands().isEmpty() && side.joints().size() == 1
        ? side.joints().get(0).parts()
        : List.of(side);
  }
}
