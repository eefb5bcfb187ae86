/** Observed paths and counts, and the chains that are estimated from them. */
package dev.mkv.fit.likelihood;
