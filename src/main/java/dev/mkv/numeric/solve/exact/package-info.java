/** Solves the linear systems of a chain in fractions, and in formulas. */
package dev.mkv.numeric.solve.exact;
