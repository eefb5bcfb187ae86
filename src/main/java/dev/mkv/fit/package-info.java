/**
 * Estimating chains from data. {@code likelihood} handles observed states, {@code hidden} handles
 * hidden Markov models, and {@code model} presents their results as chains that can be queried.
 */
package dev.mkv.fit;
