package dev.mkv.lang.syntax;

import dev.mkv.lang.syntax.antlr.MkvParser;
import java.util.List;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.InputMismatchException;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;

/**
 * Recovers from a syntax error without guessing at a repair: it skips the line of a chain, or else
 * the whole statement.
 */
final class ErrorRecovery extends DefaultErrorStrategy {
  private final SyntaxMessages messages;
  private final List<ScriptError> errors;

  ErrorRecovery(SyntaxMessages messages, List<ScriptError> errors) {
    this.messages = messages;
    this.errors = errors;
  }

  /** Reports a mistake in the statement or line whose first token is at {@code first}. */
  void report(RecognitionException mistake, int first) {
    errors.add(messages.about(mistake, first));
  }

  @Override
  public void recover(org.antlr.v4.runtime.Parser parser, RecognitionException mistake) {
    ParserRuleContext context = parser.getContext();
    if (!(context instanceof MkvParser.LineContext) || messages.isInOpenBody(context.start)) {
      throw mistake;
    }
    giveUpLine(parser, mistake, context.start);
  }

  private void giveUpLine(
      org.antlr.v4.runtime.Parser parser, RecognitionException mistake, Token first) {
    report(mistake, first.getTokenIndex());
    TokenStream tokens = parser.getTokenStream();
    while (tokens.LA(1) != MkvParser.LINE_END && tokens.LA(1) != MkvParser.END) {
      parser.consume();
    }
    if (tokens.LA(1) == MkvParser.LINE_END) {
      parser.consume();
    }
  }

  @Override
  public Token recoverInline(org.antlr.v4.runtime.Parser parser) {
    throw new InputMismatchException(parser);
  }

  /** Gives up the lines of a chain that cannot even start. Elsewhere, skipping would be a guess. */
  @Override
  public void sync(org.antlr.v4.runtime.Parser parser) {
    while (parser.getContext() instanceof MkvParser.BodyContext) {
      Token next = parser.getCurrentToken();
      if (parser.isExpectedToken(next.getType())
          || next.getType() == MkvParser.END
          || messages.isInOpenBody(next)) {
        return;
      }
      giveUpLine(parser, new InputMismatchException(parser), next);
    }
  }

  @Override
  public void reportError(org.antlr.v4.runtime.Parser parser, RecognitionException mistake) {
    // Each enclosing rule sees the mistake again, so it is reported where it comes to rest.
  }
}
