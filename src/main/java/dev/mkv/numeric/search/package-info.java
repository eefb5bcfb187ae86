/**
 * Finds roots and best points of functions whose values have error bounds. See docs/searches.md.
 */
package dev.mkv.numeric.search;
