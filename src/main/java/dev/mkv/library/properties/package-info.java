/** Answers the properties of a PRISM model. Start with {@link PropertyEvaluator}. */
package dev.mkv.library.properties;
