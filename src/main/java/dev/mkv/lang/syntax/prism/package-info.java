/** The syntax tree of the PRISM language. Start with {@link PrismReader}. */
package dev.mkv.lang.syntax.prism;
