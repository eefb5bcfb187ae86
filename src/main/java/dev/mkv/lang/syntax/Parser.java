package dev.mkv.lang.syntax;

import dev.mkv.base.Monitor;
import dev.mkv.lang.syntax.antlr.MkvParser;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;

/** Reads a script. An error spoils only its own statement, or its own line of a chain. */
public final class Parser {
  private final Source source;
  private final List<ScriptError> errors;
  private final CommonTokenStream tokens;
  private final MkvParser parser;
  private final ErrorRecovery recovery;
  private StatementBuilder builder;

  private Parser(Source source, List<ScriptError> errors, Monitor monitor) {
    this.source = source;
    this.errors = errors;
    var layout = new LineEnds(new Tokens(source.text(), true, monitor));
    tokens = new CommonTokenStream(new ListTokenSource(layout.tokens()));
    recovery = new ErrorRecovery(new SyntaxMessages(source, tokens, layout.unclosed()), errors);
    parser = new Reader(monitor);
    builder = new StatementBuilder(source, tokens, errors);
    parser.removeErrorListeners();
    parser.setErrorHandler(recovery);
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
  }

  /** The statements of {@code source}. What cannot be read is added to {@code errors}. */
  public static List<Statement> parse(Source source, List<ScriptError> errors) {
    return parse(source, errors, Monitor.NONE);
  }

  /** As {@link #parse(Source, List)}, and stops if the monitor says so. */
  public static List<Statement> parse(Source source, List<ScriptError> errors, Monitor monitor) {
    var reader = new Parser(source, errors, monitor);
    List<Statement> statements = new ArrayList<>();
    while (reader.tokens.LA(1) != Token.EOF) {
      statements.add(reader.statement());
    }
    return statements;
  }

  /** Whether {@code text} stops in the middle of a statement, so that a prompt should read on. */
  public static boolean isUnfinished(String text) {
    return new LineEnds(new Tokens(text)).unfinished();
  }

  private Statement statement() {
    int first = tokens.index();
    builder = new StatementBuilder(source, tokens, errors);
    try {
      return builder.statement(parser.statement());
    } catch (RecognitionException mistake) {
      recovery.report(mistake, first);
    } catch (ScriptError error) {
      errors.add(error);
    } catch (StackOverflowError tooDeep) {
      errors.add(ScriptError.tooDeep(Tokens.span(source, tokens.get(first), tokens.get(first))));
    }
    parser.setContext(null);
    tokens.seek(first);
    while (tokens.LA(1) != MkvParser.END) {
      tokens.consume();
    }
    int last = tokens.index();
    tokens.consume();
    return new Statement.Broken(
        Tokens.span(source, tokens.get(first), tokens.get(last)), builder.words(first, last));
  }

  /** Reports its progress, and never holds the trees of all the lines of a long chain. */
  private final class Reader extends MkvParser {
    private final Monitor monitor;

    Reader(Monitor monitor) {
      super(tokens);
      this.monitor = monitor;
    }

    @Override
    public Token consume() {
      if (tokens.index() % 4096 == 4095) {
        monitor.progress("reading the script", Double.NaN);
      }
      return super.consume();
    }

    @Override
    public void enterRule(ParserRuleContext rule, int state, int index) {
      if (rule.getParent() instanceof MkvParser.BodyContext body) {
        builder.lines(body);
      }
      super.enterRule(rule, state, index);
    }
  }
}
