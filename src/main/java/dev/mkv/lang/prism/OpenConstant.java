package dev.mkv.lang.prism;

import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.prism.PrismExpr;

/**
 * A constant that is declared with no value.
 *
 * @param name as it is written, which a script may have to spell differently
 */
public record OpenConstant(PrismExpr.Identifier name, Variable variable) {}
