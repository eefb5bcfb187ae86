/** The built-ins that compare strategies by cost and effect, and show what that depends on. */
package dev.mkv.library.economics;
