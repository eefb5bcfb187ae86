/** From text to a syntax tree with source spans. No other package sees ANTLR. */
package dev.mkv.lang.syntax;
