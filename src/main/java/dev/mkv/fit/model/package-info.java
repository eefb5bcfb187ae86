/** Chains estimated from data, and data scored under a chain. */
package dev.mkv.fit.model;
