/** What the user sees: answers and errors, as text, as HTML and as JSON. */
package dev.mkv.show;
