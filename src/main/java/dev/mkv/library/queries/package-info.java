/** The built-in queries of a chain, and the built-ins that derive one chain from others. */
package dev.mkv.library.queries;
