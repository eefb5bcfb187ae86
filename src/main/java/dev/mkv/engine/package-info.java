/**
 * The engines, each of which is one way of answering a {@link dev.mkv.query.Question}: {@code
 * listed} solves on a finite chain, {@code stepwise} follows a chain that changes with the step,
 * {@code truncated} bounds an infinite chain by finite parts, and {@code simulated} estimates.
 */
package dev.mkv.engine;
