/** Random walks through a chain that is never listed, and what can be concluded from them. */
package dev.mkv.numeric.simulation;
