/**
 * Markov chain Monte Carlo: the steps of samplers as couplings, and exact methods that build on
 * couplings or on reversibility.
 *
 * <p>{@link HastingsCoupling} and {@link HeatBathCoupling} make the local updates of a sampler.
 * {@link CouplingFromThePast} draws exactly from a stationary law by running {@link CoupledCopies},
 * and {@link Monotonicity} checks whether two extreme copies are enough. {@link RankTest} tests
 * whether an observed state could be a draw from the stationary law.
 */
package dev.mkv.numeric.mcmc;
