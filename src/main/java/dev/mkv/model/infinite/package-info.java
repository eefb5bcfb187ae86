/**
 * Reads the rules of an infinite chain at all its far states at once, and cuts the chain to finite
 * parts. Start at {@link FarStates}. The proofs that use what is read are in {@code
 * dev.mkv.numeric.infinite}.
 */
package dev.mkv.model.infinite;
