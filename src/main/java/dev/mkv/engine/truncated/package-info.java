/**
 * Answers questions about an infinite chain, or a vast (finite but very large) one, from ever
 * larger finite parts of it, until a proved bound on what the rest can change is small enough.
 *
 * <p>Start at {@link TruncationEngine}. {@link Refinement} widens the parts, {@link FiniteHorizon}
 * bounds the error up to a time, and {@link TruncatedHitting} the error with no horizon.
 */
package dev.mkv.engine.truncated;
