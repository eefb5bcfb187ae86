/**
 * Maximises a function of real parameters that have ranges and further constraints. It knows
 * nothing of chains or of data. {@link dev.mkv.numeric.optimise.Optimiser} is the way in.
 */
package dev.mkv.numeric.optimise;
