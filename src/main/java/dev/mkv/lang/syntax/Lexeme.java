package dev.mkv.lang.syntax;

import dev.mkv.lang.syntax.antlr.MkvParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import org.antlr.v4.runtime.Token;

/** A token or a comment, for editors. Its ends are indices of chars, as in a Java string. */
public record Lexeme(int start, int end, Kind kind, String text) {
  /** What a lexeme is. */
  public enum Kind {
    KEYWORD,
    NAME,
    NUMBER,
    STRING,
    COMMENT,
    SYMBOL,
    LINE_END,
    STRAY
  }

  /** The words that are always keywords, or are so at the start of a statement. */
  public static List<String> keywords() {
    List<String> words = new ArrayList<>(List.of("continuous", "match"));
    for (int type = MkvParser.AND; type <= MkvParser.WHEN; type++) {
      words.add(MkvParser.VOCABULARY.getSymbolicName(type).toLowerCase(Locale.ROOT));
    }
    return words;
  }

  /** The words that start a line of a chain. */
  public static List<String> lineWords() {
    return List.copyOf(new TreeSet<>(Keywords.LINES.keySet()));
  }

  /** The lexemes of a text, which need not be right or finished. */
  public static List<Lexeme> all(String text) {
    Tokens tokens = new LineEnds(new Tokens(text)).withKeywords();
    List<Lexeme> lexemes = new ArrayList<>();
    int point = 0;
    int end = 0;
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      int start = text.offsetByCodePoints(end, token.getStartIndex() - point);
      addComment(text, end, start, lexemes);
      end = start + token.getText().length();
      point = token.getStopIndex() + 1;
      lexemes.add(new Lexeme(start, end, kind(token), token.getText()));
    }
    addComment(text, end, text.length(), lexemes);
    return lexemes;
  }

  /** The lexer skips only spaces and comments. */
  private static void addComment(String text, int from, int to, List<Lexeme> lexemes) {
    int hash = text.substring(from, to).indexOf('#');
    if (hash >= 0) {
      lexemes.add(new Lexeme(from + hash, to, Kind.COMMENT, text.substring(from + hash, to)));
    }
  }

  private static Kind kind(Token token) {
    return switch (token.getType()) {
      case MkvParser.NAME -> Kind.NAME;
      case MkvParser.NUMBER -> Kind.NUMBER;
      case MkvParser.STRING -> Kind.STRING;
      case MkvParser.NEWLINE, MkvParser.SEMICOLON -> Kind.LINE_END;
      case MkvParser.STRAY -> Kind.STRAY;
      default -> Character.isLetter(token.getText().charAt(0)) ? Kind.KEYWORD : Kind.SYMBOL;
    };
  }

  /** The position of the innermost bracket that is open before the lexeme at {@code at}, or -1. */
  public static int enclosing(List<Lexeme> lexemes, int at) {
    int depth = 0;
    for (int k = at - 1; k >= 0; k--) {
      depth += lexemes.get(k).closes() ? 1 : lexemes.get(k).opens() ? -1 : 0;
      if (depth < 0) {
        return k;
      }
    }
    return -1;
  }

  public boolean opens() {
    return kind == Kind.SYMBOL && "([{".contains(text);
  }

  public boolean closes() {
    return kind == Kind.SYMBOL && ")]}".contains(text);
  }

  /** Whether a value can end with it. */
  public boolean endsValue() {
    return kind == Kind.NAME || kind == Kind.NUMBER || kind == Kind.STRING || closes();
  }
}
