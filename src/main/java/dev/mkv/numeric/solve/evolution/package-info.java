/**
 * Carries a distribution forward in time, with a proved bound.
 *
 * <p>Start at {@link Propagator}, which gives a {@link Trajectory} for each start. That picks the
 * cut-off below which mass is dropped, and its {@code MethodChooser} picks the method: {@code
 * Stepper}, {@code Squaring}, {@code SlicedMeans}, {@code BackwardIteration} or {@code
 * SteadyStateDetection}. They all work on a {@code MassVector}, which is stored times {@code
 * MassVector.UNIT}, so that underflow happens far below any answer. See docs/methods/horizons.md.
 *
 * <p>Likelihoods need derivatives and no bounds, and use {@link Uniformisation} directly.
 */
package dev.mkv.numeric.solve.evolution;
