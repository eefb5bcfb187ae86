package dev.mkv.lang.syntax;

import static dev.mkv.lang.syntax.antlr.MkvParser.AND;
import static dev.mkv.lang.syntax.antlr.MkvParser.ARROW;
import static dev.mkv.lang.syntax.antlr.MkvParser.ASSIGN;
import static dev.mkv.lang.syntax.antlr.MkvParser.CLOSE_BRACE;
import static dev.mkv.lang.syntax.antlr.MkvParser.CLOSE_BRACKET;
import static dev.mkv.lang.syntax.antlr.MkvParser.CLOSE_PAREN;
import static dev.mkv.lang.syntax.antlr.MkvParser.COLON;
import static dev.mkv.lang.syntax.antlr.MkvParser.COMMA;
import static dev.mkv.lang.syntax.antlr.MkvParser.ELSE;
import static dev.mkv.lang.syntax.antlr.MkvParser.END;
import static dev.mkv.lang.syntax.antlr.MkvParser.FROM;
import static dev.mkv.lang.syntax.antlr.MkvParser.IN;
import static dev.mkv.lang.syntax.antlr.MkvParser.LINE_END;
import static dev.mkv.lang.syntax.antlr.MkvParser.NAME;
import static dev.mkv.lang.syntax.antlr.MkvParser.NUMBER;
import static dev.mkv.lang.syntax.antlr.MkvParser.OPEN_BRACE;
import static dev.mkv.lang.syntax.antlr.MkvParser.OPEN_PAREN;
import static dev.mkv.lang.syntax.antlr.MkvParser.STRAY;
import static dev.mkv.lang.syntax.antlr.MkvParser.THEN;
import static dev.mkv.lang.syntax.antlr.MkvParser.WHEN;

import dev.mkv.base.Words;
import dev.mkv.lang.syntax.antlr.MkvParser;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.antlr.v4.runtime.BufferedTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.RuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Puts a syntax error into a user's words, by trying the usual mistakes in turn. */
final class SyntaxMessages {
  private static final List<String> STATEMENT_WORDS =
      List.of("chain", "continuous", "let", "param", "fn", "import", "use", "assert", "counts");

  private static final List<String> CLAUSE_WORDS =
      List.of("of", "from", "to", "after", "within", "until", "avoiding", "given");

  private final Source source;
  private final BufferedTokenStream tokens;
  private final List<Token> unclosed;

  SyntaxMessages(Source source, BufferedTokenStream tokens, List<Token> unclosed) {
    this.source = source;
    this.tokens = tokens;
    this.unclosed = unclosed;
  }

  /** Whether a brace before this token, in the same statement, is never closed. */
  boolean isInOpenBody(Token token) {
    for (Token bracket : unclosed) {
      boolean before = bracket.getStartIndex() < token.getStartIndex();
      if (before && bracket.getType() == OPEN_BRACE && !has(END, bracket.getTokenIndex(), token)) {
        return true;
      }
    }
    return false;
  }

  ScriptError about(RecognitionException mistake, int first) {
    tokens.fill();
    Token found = mistake.getOffendingToken();
    return stray(first, found)
        .or(() -> unclosed(first, found))
        .or(() -> brokenLine(first, found))
        .or(() -> wrongOpening(mistake, first, found))
        .or(() -> wrongToken(mistake, found))
        .or(() -> missingOperator(found))
        .orElseGet(() -> missing(mistake, found));
  }

  private Optional<ScriptError> stray(int first, Token found) {
    for (int at = first; at <= found.getTokenIndex(); at++) {
      if (tokens.get(at).getType() == STRAY) {
        return Optional.of(ForeignCharacters.explain(span(tokens.get(at))));
      }
    }
    return Optional.empty();
  }

  private Optional<ScriptError> unclosed(int first, Token found) {
    Token innermost = null;
    for (Token bracket : unclosed) {
      int at = bracket.getTokenIndex();
      innermost = at >= first && at < found.getTokenIndex() ? bracket : innermost;
    }
    if (innermost == null) {
      return Optional.empty();
    }
    char closer = ")]}".charAt("([{".indexOf(innermost.getText()));
    return error(
        innermost, "this " + quote(innermost) + " is never closed", "add its `" + closer + "`");
  }

  /** A line that was meant to go on from the one above, and a weight with no colon. */
  private Optional<ScriptError> brokenLine(int first, Token found) {
    Token opening = tokens.get(first);
    int type = opening.getType();
    boolean inBody = first > 0 && tokens.get(first - 1).getType() != END;
    if (inBody && type == ARROW) {
      return error(
          opening,
          "this rule has no source",
          "repeat the source, or end the line above with a comma and leave out this `->`");
    }
    boolean operator = type == AND || type == MkvParser.OR || "+*/".contains(opening.getText());
    if ((operator && found.getTokenIndex() == first)
        || (inBody && type == MkvParser.IF && !has(THEN, first, endOfLine(found)))) {
      return error(
          opening,
          "a line cannot start with " + quote(opening) + " here",
          "put it at the end of the line above");
    }
    if (!inBody
        && type == NAME
        && CLAUSE_WORDS.contains(opening.getText())
        && found.getTokenIndex() <= first + 2) {
      return error(
          opening,
          "a clause cannot start a line",
          "keep a query on one line, or put it in parentheses");
    }
    if (inBody
        && found.getType() == NUMBER
        && has(ARROW, first, found)
        && Tokens.endsOperand(tokens.get(found.getTokenIndex() - 1).getType())) {
      return error(
          found,
          quote(found) + " cannot stand here",
          "put `:` before a weight, and a comma between branches");
    }
    return Optional.empty();
  }

  /** Mistakes that show in the first words: a misspelt or missing keyword. */
  private Optional<ScriptError> wrongOpening(RecognitionException mistake, int first, Token found) {
    Token opening = tokens.get(first);
    if (opening.getType() != NAME) {
      return Optional.empty();
    }
    String word = opening.getText();
    if (found.getType() == ASSIGN && found.getTokenIndex() == first + 1) {
      return error(
          found,
          "a name is given its value with `let`",
          "write `let " + word + " = ...`, or `==` to compare");
    }
    if (first == 0 || tokens.get(first - 1).getType() == END) {
      return Words.closest(word, STATEMENT_WORDS)
          .flatMap(
              meant ->
                  error(
                      opening,
                      quote(opening) + " starts no statement",
                      "did you mean `" + meant + "`?"));
    }
    boolean arrowless = !has(ARROW, first, endOfLine(found));
    if (arrowless
        && (mistake.getExpectedTokens().contains(ARROW) || found.getTokenIndex() == first + 1)) {
      var known = new TreeSet<>(Keywords.LINES.keySet());
      return error(
          opening,
          "this line is not a rule, as it has no `->`, and "
              + quote(opening)
              + " starts no other kind of line",
          Words.suggest(
              word,
              known,
              "write a rule as `SOURCE -> TARGET : WEIGHT`; other lines start with "
                  + String.join(", ", known)
                  + " or let"));
    }
    return Optional.empty();
  }

  private Optional<ScriptError> wrongToken(RecognitionException mistake, Token found) {
    IntervalSet expected = mistake.getExpectedTokens();
    int type = found.getType();
    Token before = tokens.get(Math.max(0, found.getTokenIndex() - 1));
    boolean nameOnly = expected.contains(NAME) && !expected.contains(NUMBER);
    if (isReserved(type) && (nameOnly || (expected.contains(NAME) && endsWord(found)))) {
      return error(
          found,
          quote(found) + " is a reserved word, so it cannot be a name",
          "choose another name, or put a state's name in double quotes");
    }
    if (type == ASSIGN
        && Tokens.endsOperand(before.getType())
        && !isIn(mistake, MkvParser.ParameterContext.class)) {
      return error(found, "`=` cannot stand here", "write `==` to compare");
    }
    if (type == ARROW && !isIn(mistake, MkvParser.BodyContext.class)) {
      return error(
          found,
          "a rule can stand only inside a chain",
          "put it between the braces of `chain Name { ... }`");
    }
    if (type == ARROW && !expected.contains(NAME)) {
      return error(
          found,
          "a rule has only one `->`",
          "start the next rule on a new line, with no comma before it");
    }
    return Optional.empty();
  }

  /**
   * A name right after a value reads as a clause, but one that then stops short was not meant so.
   */
  private Optional<ScriptError> missingOperator(Token found) {
    for (int at = found.getTokenIndex(); at > 0 && at >= found.getTokenIndex() - 1; at--) {
      Token word = tokens.get(at);
      Token before = tokens.get(at - 1);
      if (word.getType() == NAME
          && before.getType() == NUMBER
          && word.getStartIndex() == before.getStopIndex() + 1) {
        return error(
            word,
            "a number is followed directly by a name",
            "write `"
                + before.getText()
                + " * "
                + word.getText()
                + "` to multiply, or put a state's name in double quotes");
      }
      if (at < found.getTokenIndex()
          && word.getType() == NAME
          && Tokens.endsOperand(before.getType())
          && !isClauseName(at - 1)) {
        return error(
            word,
            "something is missing before or after " + quote(word),
            "if it is a clause, give it a value; if not, put an operator or a comma before it");
      }
    }
    return Optional.empty();
  }

  /** In a run of adjacent values, every second one is the name of a clause. */
  private boolean isClauseName(int at) {
    return at > 0
        && tokens.get(at).getType() == NAME
        && Tokens.endsOperand(tokens.get(at - 1).getType())
        && !isClauseName(at - 1);
  }

  private ScriptError missing(RecognitionException mistake, Token found) {
    IntervalSet expected = mistake.getExpectedTokens();
    boolean atEnd = found.getText().isEmpty() || found.getType() == Token.EOF;
    String wanted = wanted(expected);
    if (wanted.isEmpty()) {
      String remedy =
          Tokens.closes(found.getType())
              ? "remove it, or add the bracket that it closes"
              : "put an operator or a comma before it, or start a new line";
      return atEnd
          ? new ScriptError(span(found), "the line ends too soon", "finish it")
          : new ScriptError(span(found), quote(found) + " cannot stand here", remedy);
    }
    return new ScriptError(
        span(found),
        "expected "
            + wanted
            + (atEnd ? " before the end of the line" : ", but found " + quote(found)),
        advice(mistake, expected, wanted));
  }

  private static String wanted(IntervalSet expected) {
    if (expected.contains(NUMBER)) {
      return "a value";
    }
    if (expected.contains(END) || expected.contains(LINE_END)) {
      return "";
    }
    int[] types = {
      THEN,
      ELSE,
      ARROW,
      COLON,
      CLOSE_PAREN,
      CLOSE_BRACKET,
      CLOSE_BRACE,
      ASSIGN,
      OPEN_BRACE,
      IN,
      FROM,
      NAME,
      OPEN_PAREN
    };
    for (int type : types) {
      if (expected.contains(type)) {
        String literal = type == FROM ? "'from'" : MkvParser.VOCABULARY.getDisplayName(type);
        String comma = Tokens.closes(type) ? "a comma or " : "";
        return type == NAME ? "a name" : comma + literal.replace('\'', '`');
      }
    }
    return "";
  }

  private static String advice(RecognitionException mistake, IntervalSet expected, String wanted) {
    if (isIn(mistake, MkvParser.ParametersContext.class)
        || isIn(mistake, MkvParser.ParameterContext.class)) {
      return "a parameter has a name, a type and maybe a default, as in `p: prob = 0.5`";
    }
    if (expected.contains(THEN) || expected.contains(ELSE)) {
      return "write `if CONDITION then A else B`";
    }
    if (expected.contains(ARROW)) {
      return "write a rule as `SOURCE -> TARGET : WEIGHT`";
    }
    return expected.contains(NUMBER)
        ? "write a number, a name or an expression here"
        : "add " + wanted + " here";
  }

  private static boolean isIn(RecognitionException mistake, Class<? extends RuleContext> rule) {
    for (RuleContext context = mistake.getCtx(); context != null; context = context.parent) {
      if (rule.isInstance(context)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isReserved(int type) {
    return type >= AND && type <= WHEN;
  }

  /** Whether nothing that could be its operand follows this word. */
  private boolean endsWord(Token word) {
    int next = tokens.get(word.getTokenIndex() + 1).getType();
    return next == COMMA
        || next == COLON
        || next == LINE_END
        || next == ARROW
        || Tokens.closes(next);
  }

  private Token endOfLine(Token from) {
    Token token = from;
    while (token.getType() != LINE_END && token.getType() != END && token.getType() != Token.EOF) {
      token = tokens.get(token.getTokenIndex() + 1);
    }
    return token;
  }

  private boolean has(int type, int from, Token to) {
    for (int at = from; at < to.getTokenIndex(); at++) {
      if (tokens.get(at).getType() == type) {
        return true;
      }
    }
    return false;
  }

  private Optional<ScriptError> error(Token token, String reason, String remedy) {
    return Optional.of(new ScriptError(span(token), reason, remedy));
  }

  private String quote(Token token) {
    return span(token).quoted();
  }

  private Span span(Token token) {
    Token real = token.getType() == Token.EOF ? tokens.get(token.getTokenIndex() - 1) : token;
    return Tokens.span(source, real, real);
  }
}
