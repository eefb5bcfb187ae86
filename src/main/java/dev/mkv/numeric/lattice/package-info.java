/**
 * The mathematics of a walk that takes the same steps at every point of a lattice.
 *
 * <p>Read {@link StepSet} first, which says where the walk can go. {@link GreenFunction} counts its
 * visits, and {@link FirstHit} uses that to say where it first meets a finite set.
 */
package dev.mkv.numeric.lattice;
