/**
 * Steps a small chain in plain doubles with running error bounds, and with no allocation for each
 * step. Nothing here fails: what is not certain comes out as NaN, for the caller to find another
 * way.
 */
package dev.mkv.numeric.small;
