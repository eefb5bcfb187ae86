/**
 * Answers questions inside {@code estimate}, by simulating the chain. Each number that is read off
 * an answer is simulated with runs of its own, and goes to an {@link Estimator}, which propagates
 * its error into the final result.
 */
package dev.mkv.engine.simulated;
