/**
 * The theory of finite chains. Every answer that leaves this package is within the tolerance, or
 * else a failure is thrown.
 *
 * <p>Start at {@link ChainAnalysis}, which has the queries with no horizon, and follow {@code
 * reach} into {@code ReachAvoid}. Laws at a finite time come from {@link TransientAnalysis}, on
 * which {@link HittingTime} and {@link MixingTime} build. {@link ExpectedReward} has the totals,
 * and {@link Spectrum} the eigenvalues. See docs/methods/structure.md.
 */
package dev.mkv.numeric.analysis;
