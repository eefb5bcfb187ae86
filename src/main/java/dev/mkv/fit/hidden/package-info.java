/** Hidden Markov models: their likelihood, their likeliest states, and the search for a fit. */
package dev.mkv.fit.hidden;
