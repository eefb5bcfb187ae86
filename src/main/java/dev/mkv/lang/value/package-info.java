/** The values that a script computes with, their order, and how they are written. */
package dev.mkv.lang.value;
