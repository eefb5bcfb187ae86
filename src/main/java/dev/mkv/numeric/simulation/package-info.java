/**
 * Monte Carlo simulation of a chain that need not be listed, and estimates with confidence
 * intervals.
 *
 * <p>Start at {@link SimulationJob}, which says what to simulate, and {@link Walker}, which takes
 * the steps. {@link Trials} estimates from independent runs, {@link LongRunMean} from a few long
 * ones, and {@link RecordedPaths} keeps whole paths.
 */
package dev.mkv.numeric.simulation;
