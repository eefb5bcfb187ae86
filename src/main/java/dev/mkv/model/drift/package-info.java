/**
 * The drift of a function of the state, for chains with any number of unbounded variables. Start
 * with {@link FaceSearch}. It cuts the states into {@link Face}s, on each of which {@link
 * FaceDrift} reads the rules as one formula.
 */
package dev.mkv.model.drift;
