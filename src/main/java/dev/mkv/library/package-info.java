/** Binds the built-ins to a run. Each built-in is declared once, in one of the subpackages. */
package dev.mkv.library;
