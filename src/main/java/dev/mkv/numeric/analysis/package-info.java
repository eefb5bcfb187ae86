/**
 * The theory of finite chains. Every answer that leaves it keeps the tolerance, or is a failure.
 *
 * <p>Start at {@link ChainAnalysis}, which has the queries with no horizon, and follow {@code
 * reach} into {@code ReachAvoid}. Laws at a finite time come from {@link TransientAnalysis}, on
 * which {@link HittingTime} and {@link MixingTime} build. {@link ExpectedReward} has the totals,
 * and {@link Spectrum} the eigenvalues. See docs/methods/structure.md.
 */
package dev.mkv.numeric.analysis;
