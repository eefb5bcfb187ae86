package dev.mkv.lang.prism;

import dev.mkv.lang.syntax.Lexeme;
import dev.mkv.lang.syntax.Source;
import java.util.HashSet;
import java.util.Set;

/** Gives the names of a PRISM model distinct spellings that a script can write. */
final class MkvNames {
  private final Set<String> reserved = new HashSet<>(Lexeme.keywords());
  private final Set<String> identifiers;
  private final Set<String> taken;

  /** Takes the model's identifiers, which keep their spelling unless it is reserved. */
  MkvNames(Set<String> identifiers) {
    this.identifiers = identifiers;
    taken = new HashSet<>(identifiers);
  }

  /** The name of the chain in a file. */
  static String ofFile(Source file) {
    return new MkvNames(Set.of()).fresh(file.name().replaceAll("^.*[/\\\\]|\\.[^.]*$", ""));
  }

  /** The spelling of a variable, a constant or a formula. Ask once for each. */
  String ofIdentifier(String name) {
    return identifiers.contains(name) && !reserved.contains(name) ? name : fresh(name);
  }

  /**
   * A spelling that nothing else has: a character that is not allowed becomes {@code _}, and more
   * are added.
   */
  String fresh(String text) {
    String allowed = text.replaceAll("\\W", "_");
    var name =
        new StringBuilder(allowed.isEmpty() || Character.isDigit(allowed.charAt(0)) ? "_" : "")
            .append(allowed);
    while (reserved.contains(name.toString()) || !taken.add(name.toString())) {
      name.append('_');
    }
    return name.toString();
  }
}
