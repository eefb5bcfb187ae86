package dev.mkv.lang.prism;

import dev.mkv.base.Words;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.prism.PrismExpr;
import dev.mkv.lang.syntax.prism.PrismFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A module, as the text that it was written with and the identifiers that are replaced in that. */
record ModuleCopy(
    String name, PrismFile.WrittenModule text, Map<String, PrismExpr.Identifier> renaming) {
  /** The modules of a file in order, but for those that have an error. */
  static List<ModuleCopy> all(PrismFile file, PrismErrors errors) {
    Map<String, PrismFile.ModuleBlock> blocks = new LinkedHashMap<>();
    for (PrismFile.ModuleBlock block : file.all(PrismFile.ModuleBlock.class)) {
      PrismFile.ModuleBlock first = blocks.putIfAbsent(block.name().text(), block);
      if (first != null) {
        errors.add(PrismScope.declaredTwice(block.name().span(), first.name().span()));
      }
    }
    List<ModuleCopy> modules = new ArrayList<>();
    blocks.forEach(
        (name, block) ->
            errors.attempt(
                () ->
                    modules.add(
                        block instanceof PrismFile.WrittenModule written
                            ? new ModuleCopy(name, written, Map.of())
                            : of((PrismFile.RenamedModule) block, blocks))));
    return modules;
  }

  static ScriptError unknownModule(PrismExpr.Identifier name, Set<String> modules) {
    return new ScriptError(
        name.span(),
        "there is no module `" + name.text() + "`",
        Words.suggest(name.text(), modules, "the modules are " + Words.list(modules, "and")));
  }

  private static ModuleCopy of(
      PrismFile.RenamedModule copy, Map<String, PrismFile.ModuleBlock> blocks) {
    PrismFile.ModuleBlock base = blocks.get(copy.base().text());
    if (base == null) {
      throw unknownModule(copy.base(), blocks.keySet());
    }
    if (!(base instanceof PrismFile.WrittenModule text)) {
      throw new ScriptError(
          copy.base().span(),
          "`" + copy.base().text() + "` is itself a renamed module",
          "rename the module that is written out");
    }
    Map<String, PrismExpr.Identifier> renaming = new HashMap<>();
    for (PrismFile.Renaming each : copy.renamings()) {
      if (renaming.put(each.from().text(), each.to()) != null) {
        throw new ScriptError(
            each.from().span(),
            "`" + each.from().text() + "` is renamed twice",
            "keep one of its new names");
      }
    }
    for (PrismFile.VariableLine variable : text.variables()) {
      String name = variable.name().text();
      if (!renaming.containsKey(name)) {
        throw new ScriptError(
            copy.name().span(),
            "this copy does not rename the variable `" + name + "`",
            "give each variable a new name, as in `" + name + "=" + name + "2`");
      }
    }
    return new ModuleCopy(copy.name().text(), text, renaming);
  }

  PrismExpr.Identifier renamed(PrismExpr.Identifier written) {
    return renaming.getOrDefault(written.text(), written);
  }

  String action(PrismFile.CommandLine command) {
    PrismExpr.Identifier renamed = renaming.get(command.action());
    return renamed == null ? command.action() : renamed.text();
  }
}
