/**
 * Answers questions inside {@code estimate}, by walking the chain. Each number that is read off an
 * answer is simulated with runs of its own, and goes to an {@link Estimator}, which carries its
 * error into the final result.
 */
package dev.mkv.engine.simulated;
