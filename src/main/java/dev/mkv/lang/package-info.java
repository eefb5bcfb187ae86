/**
 * The language, in the order in which a script passes through it: {@code syntax} parses it, {@code
 * check} types it, {@code eval} evaluates it, and {@code compile} turns the rules of large chains
 * into bytecode. All but the parser use the values in {@code value}.
 */
package dev.mkv.lang;
