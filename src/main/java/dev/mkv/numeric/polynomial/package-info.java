/** Polynomials with whole coefficients: their arithmetic, divisors, signs and notation. */
package dev.mkv.numeric.polynomial;
