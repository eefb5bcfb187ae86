package dev.mkv.lang.syntax.prism;

import dev.mkv.base.Words;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.antlr.PrismParser;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.InputMismatchException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Ends the parse at its first mistake, and words that for the user. */
final class PrismSyntaxErrors extends DefaultErrorStrategy {
  /** What the words of PRISM and of its extensions belong to, for those that are not read. */
  private static final Map<String, String> NOT_READ =
      Map.ofEntries(
          Map.entry("pta", "probabilistic timed automata"),
          Map.entry("clock", "probabilistic timed automata"),
          Map.entry("invariant", "probabilistic timed automata"),
          Map.entry("pomdp", "partially observable models"),
          Map.entry("popta", "partially observable models"),
          Map.entry("observable", "partially observable models"),
          Map.entry("observables", "partially observable models"),
          Map.entry("<<", "strategy operators"),
          Map.entry("smg", "stochastic games"),
          Map.entry("csg", "stochastic games"),
          Map.entry("tptg", "stochastic games"),
          Map.entry("player", "stochastic games"),
          Map.entry("lts", "labelled transition systems"),
          Map.entry("ma", "Markov automata"),
          Map.entry("ctmdp", "continuous-time decision processes"));

  private static final int MAX_EXPECTED = 4;

  private static final String COMMAND =
      "a command is written as in `[go] x<5 -> 0.5:(x'=x+1)&(y'=0) + 0.5:true;`";

  private final Source source;

  PrismSyntaxErrors(Source source) {
    this.source = source;
  }

  @Override
  public void sync(Parser parser) {
    // A mistake is found at the token that cannot be matched.
  }

  @Override
  public Token recoverInline(Parser parser) {
    throw explain(parser, new InputMismatchException(parser));
  }

  @Override
  public void reportError(Parser parser, RecognitionException mistake) {
    throw explain(parser, mistake);
  }

  private ScriptError explain(Parser parser, RecognitionException mistake) {
    Token found = mistake.getOffendingToken();
    TokenStream tokens = parser.getTokenStream();
    Token before = tokens.get(Math.max(0, found.getTokenIndex() - 1));
    boolean startsPart =
        parser.getContext() instanceof PrismParser.ModelPartContext
            && found.equals(parser.getContext().start);
    String construct = NOT_READ.get(found.getText());
    if (construct != null && (startsPart || found.getType() == PrismParser.NOT_READ)) {
      return new ScriptError(
          span(found),
          "mkv does not read " + construct + " (`" + found.getText() + "`)",
          "it reads `dtmc`, `ctmc` and `mdp` models");
    }
    String shown =
        found.getType() == Token.EOF ? "the end of the file" : "`" + found.getText() + "`";
    if (found.getText().equals("#") || (found.getText().equals("/") && isBefore(found, "*"))) {
      return new ScriptError(
          span(found), shown + " is not expected here", "a comment starts with `//`");
    }
    if (startsPart) {
      return new ScriptError(
          span(found),
          shown + " cannot start a declaration",
          Words.suggest(
              found.getText(),
              List.of(
                  "dtmc", "ctmc", "mdp", "const", "formula", "label", "global", "module", "rewards",
                  "init", "system"),
              "write the model's type, or `const`, `formula`, `label`, `global`, `module`,"
                  + " `rewards`, `init` or `system`"));
    }
    // After a choice among alternatives has failed, the parser knows only what could start them.
    IntervalSet expected =
        found.equals(parser.getCurrentToken()) ? mistake.getExpectedTokens() : new IntervalSet();
    if (expected.contains(PrismParser.SEMICOLON) && found.getLine() > before.getLine()) {
      return new ScriptError(
          span(before), "a `;` is missing after this", "end each declaration and command with `;`");
    }
    if (before.getType() == PrismParser.NAME
        && found.getText().equals("(")
        && before.getStopIndex() + 1 == found.getStartIndex()) {
      return new ScriptError(
          span(before),
          "there is no function `" + before.getText() + "`",
          "the functions are min, max, floor, ceil, round, pow, mod and log");
    }
    return new ScriptError(
        span(found.getType() == Token.EOF ? before : found),
        shown + " is not expected here",
        slip(before.getText(), found).orElseGet(() -> advice(parser, expected, found)));
  }

  private static boolean isBefore(Token token, String next) {
    int after = token.getStopIndex() + 1;
    return token.getInputStream().getText(Interval.of(after, after)).equals(next);
  }

  /** The remedy for something that another language would accept. */
  private static Optional<String> slip(String before, Token found) {
    String text = found.getText();
    if (text.equals("||") || (text.equals(before) && "=&".contains(text))) {
      return Optional.of("PRISM writes a single `" + text.charAt(0) + "`");
    }
    if ((before + text).equals("/*") || text.equals("/")) {
      return Optional.of("a comment starts with `//`");
    }
    return text.equals("\"") ? Optional.of("close the quotes on the same line") : Optional.empty();
  }

  private static String advice(Parser parser, IntervalSet expected, Token found) {
    if (expected.contains(PrismParser.NAME)
        && found.getType() != PrismParser.NAME
        && found.getText().matches("[A-Za-z]+")) {
      return "it is a reserved word; if it is meant as a name, choose another";
    }
    if (expected.contains(PrismParser.ENDMODULE)) {
      return "a module has its variables, then its commands, and then `endmodule`";
    }
    if (expected.contains(PrismParser.NUMBER)) {
      return "write an expression";
    }
    Optional<String> form = form(parser);
    if (!expected.isNil() && expected.size() <= MAX_EXPECTED) {
      Set<String> words = new LinkedHashSet<>();
      expected.toList().forEach(type -> words.add(describe(parser, type)));
      return "write " + Words.list(words, "or") + form.map(text -> "; " + text).orElse("");
    }
    return form.orElse("look for a missing operator, bracket or `;` just before it");
  }

  /** How the construct that the parser is in is written. */
  private static Optional<String> form(Parser parser) {
    List<String> rules = parser.getRuleInvocationStack();
    if (rules.contains("command")) {
      return Optional.of(COMMAND);
    }
    if (rules.get(0).equals("variable")) {
      return Optional.of(
          "a variable is written as in `x : [0..5] init 0;`, and a command starts with `[]` or an"
              + " action");
    }
    return rules.get(0).equals("question")
        ? Optional.of("an operator is followed by `=?`, or by a bound such as `>=0.5`")
        : Optional.empty();
  }

  private static String describe(Parser parser, int type) {
    String literal = parser.getVocabulary().getLiteralName(type);
    if (literal != null) {
      return "`" + literal.substring(1, literal.length() - 1) + "`";
    }
    return type == PrismParser.STRING ? "a name in double quotes" : "a name";
  }

  private Span span(Token token) {
    return new Span(
        source, token.getStartIndex(), Math.max(token.getStartIndex(), token.getStopIndex() + 1));
  }
}
