/**
 * The chains that {@code metropolis}, {@code barker} and {@code gibbs} make, and the couplings for
 * exact sampling. Start at {@link Sampler}. A weight is split into factors that each read few cells
 * of the state, so that one step of a large sampler costs little.
 */
package dev.mkv.model.sampler;
