/**
 * Analyses the rules of an infinite chain at all states far from 0 at once, and truncates the chain
 * to finite parts. Start at {@link FarStates}. The proofs that use the results are in {@code
 * dev.mkv.numeric.infinite}.
 */
package dev.mkv.model.infinite;
