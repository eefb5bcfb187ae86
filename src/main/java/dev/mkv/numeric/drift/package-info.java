/**
 * Formulas in several counts, and proofs of their signs, for the drift of a chain. Start with
 * {@link ExpPolynomial}. {@link Domination} proves signs, and {@link CountDraw} takes means.
 */
package dev.mkv.numeric.drift;
