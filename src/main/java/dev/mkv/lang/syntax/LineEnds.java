package dev.mkv.lang.syntax;

import static dev.mkv.lang.syntax.antlr.MkvParser.AND;
import static dev.mkv.lang.syntax.antlr.MkvParser.ARROW;
import static dev.mkv.lang.syntax.antlr.MkvParser.ASSIGN;
import static dev.mkv.lang.syntax.antlr.MkvParser.BY;
import static dev.mkv.lang.syntax.antlr.MkvParser.CHAIN;
import static dev.mkv.lang.syntax.antlr.MkvParser.CLOSE_BRACE;
import static dev.mkv.lang.syntax.antlr.MkvParser.COLON;
import static dev.mkv.lang.syntax.antlr.MkvParser.COMMA;
import static dev.mkv.lang.syntax.antlr.MkvParser.COUNTS;
import static dev.mkv.lang.syntax.antlr.MkvParser.DIV;
import static dev.mkv.lang.syntax.antlr.MkvParser.DOTS;
import static dev.mkv.lang.syntax.antlr.MkvParser.ELSE;
import static dev.mkv.lang.syntax.antlr.MkvParser.END;
import static dev.mkv.lang.syntax.antlr.MkvParser.FOR;
import static dev.mkv.lang.syntax.antlr.MkvParser.IF;
import static dev.mkv.lang.syntax.antlr.MkvParser.IN;
import static dev.mkv.lang.syntax.antlr.MkvParser.LINE_END;
import static dev.mkv.lang.syntax.antlr.MkvParser.MOD;
import static dev.mkv.lang.syntax.antlr.MkvParser.NAME;
import static dev.mkv.lang.syntax.antlr.MkvParser.NEWLINE;
import static dev.mkv.lang.syntax.antlr.MkvParser.NOT;
import static dev.mkv.lang.syntax.antlr.MkvParser.OPEN_BRACE;
import static dev.mkv.lang.syntax.antlr.MkvParser.OR;
import static dev.mkv.lang.syntax.antlr.MkvParser.PART;
import static dev.mkv.lang.syntax.antlr.MkvParser.SEMICOLON;
import static dev.mkv.lang.syntax.antlr.MkvParser.STRAY;
import static dev.mkv.lang.syntax.antlr.MkvParser.THEN;
import static dev.mkv.lang.syntax.antlr.MkvParser.WHERE;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** Decides which line ends count, and turns those into the tokens that end statements and lines. */
final class LineEnds {
  /** What the innermost bracket holds, and so what a line end there means. */
  private enum Within {
    SCRIPT(END),
    BODY(LINE_END),
    BRACES(COMMA),
    PARENTHESES(Token.INVALID_TYPE);

    final int separator;

    Within(int separator) {
      this.separator = separator;
    }
  }

  /** The last characters of the operators, after which a line goes on. */
  private static final String OPERATOR_ENDS = "+-*/^<>=~";

  private final Tokens tokens;
  private final List<Token> laid = new ArrayList<>();
  private final Deque<Within> nesting = new ArrayDeque<>();
  private final List<Token> unclosed = new ArrayList<>();
  private boolean bodyDue;
  private boolean unfinished;

  LineEnds(Tokens tokens) {
    this.tokens = tokens;
    nesting.push(Within.SCRIPT);
    var keywords = new Keywords(tokens);
    for (int at = 0; at < tokens.size(); at++) {
      int type = tokens.type(at);
      if (type == NEWLINE || (type == SEMICOLON && endsLines(nesting.getFirst()))) {
        at = separate(at);
      } else {
        if (type == NAME) {
          keywords.promote(at, nesting.peek() == Within.BODY && atLineStart());
        }
        place(at);
      }
    }
    unfinished = tokens.leftOpen() || (!atLineStart() && goesOn()) || awaitsElse();
    end(END);
  }

  List<Token> tokens() {
    return laid;
  }

  /** The lexer's own tokens, in which the everyday words that act as keywords are now marked. */
  Tokens withKeywords() {
    return tokens;
  }

  /** The opening brackets that nothing closes. */
  List<Token> unclosed() {
    return unclosed;
  }

  /** Whether the last statement asks for another line. */
  boolean unfinished() {
    return unfinished;
  }

  /** Whether the last statement has an {@code if} outside brackets that lacks its {@code else}. */
  private boolean awaitsElse() {
    int depth = 0;
    int open = 0;
    for (int at = laid.size() - 1; at >= 0 && laid.get(at).getType() != END; at--) {
      int type = laid.get(at).getType();
      depth += Tokens.closes(type) ? 1 : Tokens.opens(type) ? -1 : 0;
      open += depth != 0 ? 0 : type == IF ? 1 : type == ELSE ? -1 : 0;
    }
    return open > 0;
  }

  private static boolean endsLines(Within within) {
    return within == Within.SCRIPT || within == Within.BODY;
  }

  /** Handles the separator at {@code at}, and gives the last of the line ends that follow it. */
  private int separate(int at) {
    int next = at + 1;
    while (tokens.type(next) == NEWLINE) {
      next++;
    }
    Within within = nesting.getFirst();
    boolean soft = tokens.type(at) == NEWLINE;
    if (within != Within.PARENTHESES && !(soft && (goesOn() || joinsOn(next)))) {
      end(within.separator);
      bodyDue = false;
    }
    return next - 1;
  }

  private boolean goesOn() {
    return switch (lastType()) {
      case COMMA, COLON, ARROW, ASSIGN, THEN, ELSE, AND, OR, NOT, IN, DIV, MOD, DOTS, BY, WHERE ->
          true;
      case Token.EOF, END, LINE_END, STRAY -> false;
      default -> {
        String text = laid.get(laid.size() - 1).getText();
        yield OPERATOR_ENDS.indexOf(text.charAt(text.length() - 1)) >= 0;
      }
    };
  }

  private boolean joinsOn(int next) {
    return switch (tokens.type(next)) {
      case CLOSE_BRACE, FOR, THEN -> true;
      case ELSE -> tokens.type(next + 1) != COLON;
      case OPEN_BRACE -> bodyDue;
      default -> false;
    };
  }

  private void place(int at) {
    CommonToken token = tokens.get(at);
    int type = token.getType();
    boolean paired = tokens.partner(at) != Tokens.UNPAIRED;
    if (Tokens.opens(type)) {
      open(token, paired);
    } else if (Tokens.closes(type) && paired) {
      if (nesting.pop() == Within.BODY) {
        end(LINE_END);
      } else if (lastType() == COMMA) {
        laid.remove(laid.size() - 1);
      }
    }
    bodyDue |= type == CHAIN && tokens.type(at + 1) == NAME;
    bodyDue |= type == PART && tokens.type(at + 1) == NAME && tokens.type(at + 2) != ASSIGN;
    laid.add(token);
  }

  private void open(Token bracket, boolean paired) {
    boolean brace = bracket.getType() == OPEN_BRACE;
    boolean ofPart = laid.size() >= 2 && laid.get(laid.size() - 2).getType() == PART;
    boolean body = brace && ((bodyDue && (nesting.size() == 1 || ofPart)) || lastType() == COUNTS);
    bodyDue &= !body;
    if (!paired) {
      unclosed.add(bracket);
    }
    if (paired || body) {
      nesting.push(body ? Within.BODY : brace ? Within.BRACES : Within.PARENTHESES);
    }
  }

  /** Adds a separator of no width just after the last token, unless the line is empty. */
  private void end(int separator) {
    boolean due = separator == END ? lastType() != END && !laid.isEmpty() : !atLineStart();
    if (due) {
      Token last = laid.get(laid.size() - 1);
      var end = new CommonToken(last);
      end.setType(separator);
      end.setText("");
      end.setStartIndex(last.getStopIndex() + 1);
      laid.add(end);
    }
  }

  private boolean atLineStart() {
    int last = lastType();
    return last == Token.EOF || last == END || last == LINE_END || last == OPEN_BRACE;
  }

  private int lastType() {
    return laid.isEmpty() ? Token.EOF : laid.get(laid.size() - 1).getType();
  }
}
