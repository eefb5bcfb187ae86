package dev.mkv.lang.check;

/**
 * How the moves of a state's enabled commands are made into its row.
 *
 * @param discrete whether the weights are probabilities, which must sum to 1, and not rates
 * @param scaling what is done about probabilities that do not sum to 1
 * @param restStays whether the probability that is left over stays put if no branch takes it
 * @param waits whether a state in which no command is enabled stays put, instead of being an error
 */
public record RowCompletion(
    boolean discrete, ChainDefinition.Scaling scaling, boolean restStays, boolean waits) {
  /** Whether the weights are relative, so that each row is divided by its sum. */
  public boolean normalizes() {
    return scaling == ChainDefinition.Scaling.NORMALIZE;
  }
}
