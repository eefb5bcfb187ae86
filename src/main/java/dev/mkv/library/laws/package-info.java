/** The named probability laws, and the functions that apply to any distribution. */
package dev.mkv.library.laws;
