/** The built-ins that search for a threshold or for the best setting of an expression. */
package dev.mkv.library.search;
