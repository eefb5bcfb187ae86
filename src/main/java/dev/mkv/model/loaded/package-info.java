/** Chains whose rows come from a file. */
package dev.mkv.model.loaded;
