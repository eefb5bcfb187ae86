/** Observed data over numbered states: paths, transition counts, and counts by history. */
package dev.mkv.data;
