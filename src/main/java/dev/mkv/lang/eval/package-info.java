/**
 * The {@link Evaluator} of typed trees, whose exact arithmetic defines what a script means. Beside
 * it are constant folding, abstract interpretation over intervals, and the {@link StateSpace} that
 * encodes states as valuations.
 */
package dev.mkv.lang.eval;
