package dev.mkv.lang.syntax;

import static dev.mkv.lang.syntax.antlr.MkvParser.ABSORBING;
import static dev.mkv.lang.syntax.antlr.MkvParser.ACTION;
import static dev.mkv.lang.syntax.antlr.MkvParser.ARROW;
import static dev.mkv.lang.syntax.antlr.MkvParser.BARKER;
import static dev.mkv.lang.syntax.antlr.MkvParser.BIRTH;
import static dev.mkv.lang.syntax.antlr.MkvParser.BY;
import static dev.mkv.lang.syntax.antlr.MkvParser.CHAIN;
import static dev.mkv.lang.syntax.antlr.MkvParser.COLON;
import static dev.mkv.lang.syntax.antlr.MkvParser.COMMA;
import static dev.mkv.lang.syntax.antlr.MkvParser.CONTINUOUS;
import static dev.mkv.lang.syntax.antlr.MkvParser.COUNTS;
import static dev.mkv.lang.syntax.antlr.MkvParser.DEATH;
import static dev.mkv.lang.syntax.antlr.MkvParser.DOTS;
import static dev.mkv.lang.syntax.antlr.MkvParser.EMIT;
import static dev.mkv.lang.syntax.antlr.MkvParser.FROM;
import static dev.mkv.lang.syntax.antlr.MkvParser.GIBBS;
import static dev.mkv.lang.syntax.antlr.MkvParser.IF;
import static dev.mkv.lang.syntax.antlr.MkvParser.MATCH;
import static dev.mkv.lang.syntax.antlr.MkvParser.MATRIX;
import static dev.mkv.lang.syntax.antlr.MkvParser.METROPOLIS;
import static dev.mkv.lang.syntax.antlr.MkvParser.NAME;
import static dev.mkv.lang.syntax.antlr.MkvParser.NEWLINE;
import static dev.mkv.lang.syntax.antlr.MkvParser.NORMALIZE;
import static dev.mkv.lang.syntax.antlr.MkvParser.ON;
import static dev.mkv.lang.syntax.antlr.MkvParser.OPEN_BRACE;
import static dev.mkv.lang.syntax.antlr.MkvParser.OPEN_PAREN;
import static dev.mkv.lang.syntax.antlr.MkvParser.PART;
import static dev.mkv.lang.syntax.antlr.MkvParser.REACHABLE;
import static dev.mkv.lang.syntax.antlr.MkvParser.ROUNDED;
import static dev.mkv.lang.syntax.antlr.MkvParser.SEMICOLON;
import static dev.mkv.lang.syntax.antlr.MkvParser.START;
import static dev.mkv.lang.syntax.antlr.MkvParser.STATES;
import static dev.mkv.lang.syntax.antlr.MkvParser.SWEEP;
import static dev.mkv.lang.syntax.antlr.MkvParser.TOGETHER;
import static dev.mkv.lang.syntax.antlr.MkvParser.WHERE;

import java.util.Map;

/** Turns an everyday word into a keyword where it can be nothing else. */
final class Keywords {
  /** The words that start a chain's line, unless the line is a rule. */
  static final Map<String, Integer> LINES =
      Map.ofEntries(
          Map.entry("states", STATES),
          Map.entry("start", START),
          Map.entry("action", ACTION),
          Map.entry("reachable", REACHABLE),
          Map.entry("absorbing", ABSORBING),
          Map.entry("birth", BIRTH),
          Map.entry("death", DEATH),
          Map.entry("matrix", MATRIX),
          Map.entry("normalize", NORMALIZE),
          Map.entry("rounded", ROUNDED),
          Map.entry("metropolis", METROPOLIS),
          Map.entry("barker", BARKER),
          Map.entry("gibbs", GIBBS),
          Map.entry("emit", EMIT),
          Map.entry("part", PART),
          Map.entry("together", TOGETHER));

  private final Tokens tokens;
  private boolean takesWhere;

  Keywords(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Retypes the name at {@code at} if it is a keyword there. Call it for each name in order. */
  void promote(int at, boolean startsLine) {
    String word = tokens.get(at).getText();
    boolean followsEvent = at >= 3 && tokens.type(at - 3) == ON;
    int type = startsLine || followsEvent ? lineKeyword(word, at) : keyword(word, at);
    takesWhere = startsLine ? type == STATES || type == ACTION : takesWhere && type != WHERE;
    tokens.get(at).setType(type);
  }

  private int lineKeyword(String word, int at) {
    if ("on".equals(word) && tokens.type(at + 1) == NAME && tokens.type(at + 2) == COLON) {
      return ON;
    }
    Integer keyword = LINES.get(word);
    return keyword != null && find(ARROW, at) < 0 ? keyword : NAME;
  }

  private int keyword(String word, int at) {
    boolean infix = Tokens.endsOperand(tokens.type(at - 1));
    return switch (word) {
      case "continuous" -> tokens.type(at + 1) == CHAIN ? CONTINUOUS : NAME;
      case "counts" ->
          tokens.type(at + 1) == OPEN_BRACE && tokens.type(at - 1) != CHAIN ? COUNTS : NAME;
      case "from" -> tokens.type(at - 1) == REACHABLE ? FROM : NAME;
      case "where" -> takesWhere && infix ? WHERE : NAME;
      case "by" -> infix && followsDots(at) ? BY : NAME;
      case "sweep" ->
          tokens.type(at - 1) == GIBBS && (precedesOperand(at) || tokens.type(at + 1) == IF)
              ? SWEEP
              : NAME;
      case "match" -> startsMatch(at) ? MATCH : NAME;
      default -> NAME;
    };
  }

  private boolean precedesOperand(int at) {
    int next = tokens.type(at + 1);
    return next == OPEN_PAREN || (Tokens.endsOperand(next) && !Tokens.closes(next));
  }

  /** A match has a subject, and then braces with a colon inside. */
  private boolean startsMatch(int at) {
    int brace = precedesOperand(at) ? find(OPEN_BRACE, at) : -1;
    for (int inside = brace + 1; brace >= 0 && inside < tokens.partner(brace); inside++) {
      if (tokens.type(inside) == COLON) {
        return true;
      }
    }
    return false;
  }

  /** The next token of a type on this line and outside further brackets, or -1. */
  private int find(int wanted, int from) {
    for (int at = from; at < tokens.size(); at++) {
      int type = tokens.type(at);
      if (type == wanted) {
        return at;
      }
      if (type == NEWLINE || type == SEMICOLON || Tokens.closes(type)) {
        break;
      }
      at = Math.max(at, tokens.partner(at));
    }
    return -1;
  }

  private boolean followsDots(int from) {
    for (int at = from - 1; at >= 0; at--) {
      int type = tokens.type(at);
      if (type == DOTS) {
        return true;
      }
      if (type == NEWLINE || type == SEMICOLON || type == COMMA || Tokens.opens(type)) {
        break;
      }
      at = tokens.partner(at) == Tokens.UNPAIRED ? at : tokens.partner(at);
    }
    return false;
  }
}
