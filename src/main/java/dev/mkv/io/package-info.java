/**
 * Reads and writes users' files. {@code Sheet} is the one reader of CSV: it finds the table and
 * holds its columns as text, and the public readers give that text a meaning.
 */
package dev.mkv.io;
