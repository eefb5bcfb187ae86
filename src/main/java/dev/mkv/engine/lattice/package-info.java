/**
 * Answers questions about a walk that takes the same steps at every point of a lattice.
 *
 * <p>Read {@link LatticeEngine} first. A {@link Projection} keeps those coordinates of the walk
 * that a question reads, so that a line or a half-space becomes a finite set.
 */
package dev.mkv.engine.lattice;
