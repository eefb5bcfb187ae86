/**
 * The mathematics, which knows nothing of the language.
 *
 * <p>{@code real} and {@code polynomial} have the numbers, {@code sparse} the vectors and matrices,
 * and {@code chain} the exploration of a chain into sparse rows. {@code solve} has the solvers,
 * {@code analysis} what they find out about a finite chain, and {@code infinite} the proofs about
 * infinite ones. {@code simulation} and {@code mcmc} draw samples, and {@code optimise} searches
 * for optima.
 */
package dev.mkv.numeric;
