package dev.mkv.lang.syntax;

import static dev.mkv.lang.syntax.antlr.MkvParser.COMMA;
import static dev.mkv.lang.syntax.antlr.MkvParser.NEWLINE;
import static dev.mkv.lang.syntax.antlr.MkvParser.NUMBER;

import dev.mkv.lang.syntax.antlr.MkvParser;
import java.util.List;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * A long list of plain numbers as one token. A number then costs its two ends, and not the 500
 * bytes of its tokens and trees.
 */
final class NumberList extends CommonToken {
  private static final long serialVersionUID = 1L;
  private static final int MIN_TOKENS = 200;

  private final int[] ends;
  private int size;

  private NumberList(List<CommonToken> bracketed) {
    super(bracketed.get(0));
    setType(MkvParser.NUMBERS);
    setStopIndex(bracketed.get(bracketed.size() - 1).getStopIndex());
    ends = new int[bracketed.size()];
  }

  /**
   * One token that replaces those from a square bracket to its partner, if they form such a list.
   */
  static @Nullable NumberList of(List<CommonToken> bracketed) {
    if (bracketed.size() < MIN_TOKENS) {
      return null;
    }
    var list = new NumberList(bracketed);
    boolean numberDue = true;
    for (int at = 1; at < bracketed.size() - 1; at++) {
      Token token = bracketed.get(at);
      int from = token.getStartIndex();
      if (numberDue && isSign(token, bracketed.get(at + 1))) {
        token = bracketed.get(++at);
      }
      if (token.getType() == (numberDue ? NUMBER : COMMA)) {
        if (numberDue) {
          list.ends[2 * list.size] = from;
          list.ends[2 * list.size++ + 1] = token.getStopIndex() + 1;
        }
        numberDue = !numberDue;
      } else if (token.getType() != NEWLINE) {
        return null;
      }
    }
    return list.size == 0 ? null : list;
  }

  private static boolean isSign(Token token, Token next) {
    return next.getType() == NUMBER
        && next.getStartIndex() == token.getStartIndex() + 1
        && token.getText().equals("-");
  }

  int size() {
    return size;
  }

  Span item(Source source, int index) {
    return new Span(source, ends[2 * index], ends[2 * index + 1]);
  }
}
