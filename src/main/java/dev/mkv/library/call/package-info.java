/**
 * The declaration of a built-in, and the access that one call has to its arguments and to the run.
 */
package dev.mkv.library.call;
