/**
 * The type checker, which turns a syntax tree into a typed tree with every name resolved. Start at
 * {@link Checker}, which gives {@link TypedStatement}s made of {@link Term}s.
 */
package dev.mkv.lang.check;
