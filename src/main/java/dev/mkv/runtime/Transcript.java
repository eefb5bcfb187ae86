package dev.mkv.runtime;

import dev.mkv.lang.check.Trait;
import dev.mkv.lang.syntax.Lexeme;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.value.Notation;
import dev.mkv.library.Library;
import dev.mkv.library.call.FilesRead;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Keeps a script's file names right when the script is saved in another directory. */
public final class Transcript {
  private Transcript() {}

  /**
   * The script as it must read in a directory. A string names a file if it stands where one is
   * expected, or if it is the name of a file that was read, as after {@code let name = "rain.csv"}.
   */
  public static String moved(Source source, Path directory, FilesRead read) {
    Path home = source.directory().toAbsolutePath().normalize();
    String text = source.text();
    var moved = new StringBuilder(text);
    List<Lexeme> lexemes = Lexeme.all(text);
    for (int k = lexemes.size() - 1; k >= 0 && !home.equals(directory); k--) {
      Lexeme lexeme = lexemes.get(k);
      if (lexeme.kind() != Lexeme.Kind.STRING
          || lexeme.text().length() <= 2
          || lexeme.text().contains("\\")) {
        continue;
      }
      String name = lexeme.text().substring(1, lexeme.text().length() - 1);
      if (namesFile(lexemes, k) || wasRead(home, name, read)) {
        Path file = Path.of(name);
        Path relative = file.isAbsolute() ? file : directory.relativize(home.resolve(file));
        moved.replace(
            lexeme.start(), lexeme.end(), Notation.quoted(relative.toString().replace('\\', '/')));
      }
    }
    return moved.toString();
  }

  private static boolean wasRead(Path home, String name, FilesRead read) {
    try {
      return read.contains(home.resolve(name));
    } catch (InvalidPathException noFileName) {
      return false;
    }
  }

  private static boolean hasTrait(Lexeme word, Trait trait) {
    return Library.find(word.text()).filter(builtin -> builtin.signature().has(trait)).isPresent();
  }

  private static boolean namesFile(List<Lexeme> lexemes, int at) {
    int before = at > 0 && lexemes.get(at - 1).text().equals("(") ? at - 2 : at - 1;
    if (before >= 0
        && (lexemes.get(before).text().equals("import")
            || hasTrait(lexemes.get(before), Trait.READS_FILE))) {
      return true;
    }
    int opener = Lexeme.enclosing(lexemes, at);
    return opener > 0
        && hasTrait(lexemes.get(opener - 1), Trait.WRITES_FILE)
        && lexemes.get(at - 1).text().equals(",");
  }
}
