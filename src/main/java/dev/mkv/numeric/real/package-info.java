/**
 * Real numbers that know their own error.
 *
 * <p>Start at {@link Real}, whose operations choose among its kinds: an exact {@link Rational}, a
 * {@link Ball} with a bound, a {@code WideReal} beyond the range of doubles, and an {@link
 * Augmented} number, which holds more than a value and a bound. Those are {@link ExactReal} for
 * `exact`, {@link Dual} and {@link Gradient} for derivatives, and the numbers of a {@link Tape} for
 * fitting. {@link Reals} has the elementary functions, and {@link CorrectDigits} decides what may
 * be printed. {@link Precision} works a number out again in more digits.
 */
package dev.mkv.numeric.real;
