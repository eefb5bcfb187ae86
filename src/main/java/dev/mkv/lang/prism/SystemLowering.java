package dev.mkv.lang.prism;

import dev.mkv.base.Words;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.prism.PrismExpr;
import dev.mkv.lang.syntax.prism.PrismFile;
import dev.mkv.lang.value.Lists;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Composes the modules of a model, as its {@code system} block says or else on their shared
 * actions.
 */
final class SystemLowering {
  private final Map<String, Behaviour> modules;
  private final Set<String> unused;
  private final Set<String> actions = new TreeSet<>();

  SystemLowering(Map<String, Behaviour> modules) {
    this.modules = modules;
    unused = new LinkedHashSet<>(modules.keySet());
    modules.values().forEach(module -> actions.addAll(module.byAction().keySet()));
  }

  Behaviour compose(PrismFile.@Nullable SystemBlock system) {
    if (system == null) {
      var all = new Behaviour();
      modules.values().forEach(module -> all.compose(module, all.sharedWith(module)));
      return all;
    }
    Behaviour all = of(system.composition());
    if (!unused.isEmpty()) {
      throw new ScriptError(
          system.span(),
          "the system leaves out the module `" + unused.iterator().next() + "`",
          "name each module exactly once");
    }
    return all;
  }

  /** The text of an action, which some module or some renaming must have. */
  String action(PrismExpr.Identifier name) {
    if (!name.text().isEmpty() && !actions.contains(name.text())) {
      throw new ScriptError(
          name.span(),
          "no command has the action `" + name.text() + "`",
          Words.suggest(name.text(), actions, "label a command with it, or remove it here"));
    }
    return name.text();
  }

  private Behaviour of(PrismFile.Composition composition) {
    if (composition instanceof PrismFile.InParallel both) {
      Behaviour left = of(both.left());
      Behaviour right = of(both.right());
      List<PrismExpr.Identifier> named = both.actions();
      left.compose(
          right,
          named == null
              ? left.sharedWith(right)
              : new LinkedHashSet<>(Lists.mapped(named, this::action)));
      return left;
    }
    if (composition instanceof PrismFile.Relabelled relabelled) {
      Behaviour inner = of(relabelled.inner());
      Map<String, String> changes = new HashMap<>();
      relabelled.renamings().forEach(each -> changes.put(action(each.from()), each.to().text()));
      actions.addAll(changes.values());
      return inner.relabelled(changes);
    }
    PrismExpr.Identifier name = ((PrismFile.ModuleUse) composition).name();
    Behaviour module = modules.get(name.text());
    if (module == null) {
      throw ModuleCopy.unknownModule(name, modules.keySet());
    }
    if (!unused.remove(name.text())) {
      throw new ScriptError(
          name.span(),
          "the system has the module `" + name.text() + "` twice",
          "name each module exactly once, and copy one by renaming");
    }
    return module;
  }

  /** Fails if two modules that move together can both update one global variable. */
  static void requireApart(JointCommand joint, List<Variable> variables) {
    Map<Integer, Span> written = new HashMap<>();
    for (JointCommand.Part part : joint.parts()) {
      part.joints().forEach(inner -> requireApart(inner, variables));
      Map<Integer, Span> own = new HashMap<>();
      for (Command command : new JointCommand(joint.span(), null, List.of(part)).commands()) {
        command
            .branches()
            .forEach(
                branch ->
                    branch
                        .updates()
                        .forEach(update -> own.putIfAbsent(update.variable(), branch.span())));
      }
      own.forEach(
          (variable, span) -> {
            Span other = written.put(variable, span);
            if (other != null) {
              throw new ScriptError(
                      span,
                      "two modules that move together both update `"
                          + variables.get(variable).name()
                          + "`",
                      "update a global variable in a command with no action")
                  .withNote(other, "it is also updated here");
            }
          });
    }
  }
}
