/**
 * Sparse moves, and vectors over states, with their error bounds.
 *
 * <p>Start at {@link Moves} and {@link Vector}, which every solver takes and gives. A loop that
 * makes a vector adds up each entry in a {@link BoundedSum} and puts it in a {@link VectorBuilder}.
 * {@link Vectors} has the arithmetic of vectors, and {@link MoveSums} their products with moves.
 */
package dev.mkv.numeric.sparse;
