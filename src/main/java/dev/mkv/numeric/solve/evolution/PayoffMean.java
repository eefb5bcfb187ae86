package dev.mkv.numeric.solve.evolution;

import dev.mkv.numeric.real.Real;

/**
 * The mean of a payoff.
 *
 * @param loss the probability that went unaccounted for, which the mean's bound already allows for
 */
record PayoffMean(Real mean, double loss) {}
