/**
 * The likelihoods of chains whose states are observed, their maximisation, and the intervals, tests
 * and resamples that follow from them. States here are plain numbers.
 */
package dev.mkv.fit.likelihood;
