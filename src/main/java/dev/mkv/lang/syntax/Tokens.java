package dev.mkv.lang.syntax;

import static dev.mkv.lang.syntax.antlr.MkvParser.CLOSE_BRACE;
import static dev.mkv.lang.syntax.antlr.MkvParser.CLOSE_BRACKET;
import static dev.mkv.lang.syntax.antlr.MkvParser.CLOSE_PAREN;
import static dev.mkv.lang.syntax.antlr.MkvParser.FALSE;
import static dev.mkv.lang.syntax.antlr.MkvParser.NAME;
import static dev.mkv.lang.syntax.antlr.MkvParser.NUMBER;
import static dev.mkv.lang.syntax.antlr.MkvParser.NUMBERS;
import static dev.mkv.lang.syntax.antlr.MkvParser.OPEN_BRACE;
import static dev.mkv.lang.syntax.antlr.MkvParser.OPEN_BRACKET;
import static dev.mkv.lang.syntax.antlr.MkvParser.OPEN_PAREN;
import static dev.mkv.lang.syntax.antlr.MkvParser.QUESTION;
import static dev.mkv.lang.syntax.antlr.MkvParser.STRAY;
import static dev.mkv.lang.syntax.antlr.MkvParser.STRING;
import static dev.mkv.lang.syntax.antlr.MkvParser.TRUE;

import dev.mkv.base.Monitor;
import dev.mkv.lang.syntax.antlr.MkvLexer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** The lexer's tokens, with their brackets paired. */
final class Tokens {
  static final int UNPAIRED = -1;

  private final List<CommonToken> all = new ArrayList<>();
  private final int[] partners;
  private boolean leftOpen;

  Tokens(String text) {
    this(text, false, Monitor.NONE);
  }

  /** If {@code packed}, each long list of plain numbers is one {@link NumberList}. */
  Tokens(String text, boolean packed, Monitor monitor) {
    var lexer = new MkvLexer(CharStreams.fromString(text));
    int listStart = UNPAIRED;
    for (int read = 1; ; read++) {
      var token = (CommonToken) lexer.nextToken();
      int type = token.getType();
      if (type == Token.EOF) {
        break;
      }
      if (read % 4096 == 0) {
        monitor.progress("reading the script", token.getStartIndex() / (double) text.length());
      }
      if (type == NAME && ForeignCharacters.first(token.getText()) >= 0) {
        token.setType(STRAY);
      }
      if (type == OPEN_BRACKET) {
        listStart = packed && !endsOperand(type(size() - 1)) ? size() : UNPAIRED;
      }
      all.add(token);
      if (type == CLOSE_BRACKET && listStart != UNPAIRED) {
        pack(all.subList(listStart, size()));
        listStart = UNPAIRED;
      }
    }
    partners = new int[all.size()];
    pairBrackets();
  }

  private static void pack(List<CommonToken> bracketed) {
    NumberList list = NumberList.of(bracketed);
    if (list != null) {
      bracketed.clear();
      bracketed.add(list);
    }
  }

  private void pairBrackets() {
    Arrays.fill(partners, UNPAIRED);
    Deque<Integer> open = new ArrayDeque<>();
    int[] waiting = new int[CLOSE_BRACE + 1];
    for (int at = 0; at < size(); at++) {
      if (opens(type(at))) {
        open.push(at);
        waiting[closerOf(type(at))]++;
      } else if (closes(type(at)) && waiting[type(at)] > 0) {
        // The brackets opened since this one's partner were never closed.
        int opener;
        do {
          opener = open.pop();
          waiting[closerOf(type(opener))]--;
        } while (closerOf(type(opener)) != type(at));
        partners[at] = opener;
        partners[opener] = at;
      }
    }
    leftOpen = !open.isEmpty();
  }

  private static int closerOf(int opener) {
    return opener == OPEN_PAREN
        ? CLOSE_PAREN
        : opener == OPEN_BRACKET ? CLOSE_BRACKET : CLOSE_BRACE;
  }

  static boolean opens(int type) {
    return type == OPEN_PAREN || type == OPEN_BRACKET || type == OPEN_BRACE;
  }

  static boolean closes(int type) {
    return type == CLOSE_PAREN || type == CLOSE_BRACKET || type == CLOSE_BRACE;
  }

  static boolean endsOperand(int type) {
    return switch (type) {
      case NAME, NUMBER, NUMBERS, STRING, TRUE, FALSE, QUESTION -> true;
      default -> closes(type);
    };
  }

  static Span span(Source source, Token first, Token last) {
    int from = first.getStartIndex();
    return new Span(source, from, Math.max(from, last.getStopIndex() + 1));
  }

  int size() {
    return all.size();
  }

  CommonToken get(int at) {
    return all.get(at);
  }

  /** The type of a token, or EOF beyond either end. */
  int type(int at) {
    return at >= 0 && at < all.size() ? all.get(at).getType() : Token.EOF;
  }

  int partner(int at) {
    return partners[at];
  }

  /** Whether the text ends inside a bracket. */
  boolean leftOpen() {
    return leftOpen;
  }
}
