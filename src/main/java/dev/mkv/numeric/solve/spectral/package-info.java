/**
 * Eigenvalues and eigenvectors, each with a bound that is verified after it is computed.
 *
 * <p>Start at {@link ClassSpectrum}, which chooses the method for one class: {@code Symmetrisation}
 * leads to those for a reversible class, and {@code Gershgorin} takes any other. Each gives {@link
 * Eigenvalue} discs. See docs/methods/spectrum.md.
 */
package dev.mkv.numeric.solve.spectral;
