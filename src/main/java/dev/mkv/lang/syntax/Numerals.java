package dev.mkv.lang.syntax;

import java.util.AbstractList;
import java.util.Objects;

/** The items of a long list of plain numbers, each read from the script when it is asked for. */
public final class Numerals extends AbstractList<Expr> {
  private final Source source;
  private final NumberList token;

  Numerals(Source source, NumberList token) {
    this.source = source;
    this.token = token;
  }

  @Override
  public Expr.Numeral get(int index) {
    return ExprBuilder.numeral(token.item(source, Objects.checkIndex(index, size())));
  }

  @Override
  public int size() {
    return token.size();
  }
}
