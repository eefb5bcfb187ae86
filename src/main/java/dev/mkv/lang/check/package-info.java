/** The type checker, which turns a syntax tree into a typed tree with every name resolved. */
package dev.mkv.lang.check;
