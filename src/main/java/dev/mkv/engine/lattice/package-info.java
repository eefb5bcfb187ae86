/** Answers questions about a walk that takes the same steps at every point of a lattice. */
package dev.mkv.engine.lattice;
