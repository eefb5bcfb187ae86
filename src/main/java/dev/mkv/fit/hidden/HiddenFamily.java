package dev.mkv.fit.hidden;

import dev.mkv.fit.likelihood.FamilyRows;
import dev.mkv.fit.likelihood.RowFamily;
import dev.mkv.numeric.chain.TimeKind;
import java.util.List;
import java.util.function.Supplier;

/**
 * A family of hidden chains. After the entries, its {@link FamilyRows#weights} hold the
 * probabilities of the start, if it has its own, and then the numbers of each state's law.
 *
 * @param rows gives the family afresh, for one search
 * @param ownStart whether it says where it starts. If not, that is the stationary law
 */
public record HiddenFamily(
    Supplier<RowFamily> rows, TimeKind time, boolean ownStart, List<Emission> emissions) {
  public int size() {
    return emissions.size();
  }

  /** Where the start's probabilities begin among the weights. */
  int startAt(FamilyRows at) {
    return at.start(size());
  }

  /** Where the laws' numbers begin among the weights. */
  int numbersAt(FamilyRows at) {
    return startAt(at) + (ownStart ? size() : 0);
  }

  /**
   * For weights laid out as those of some rows, about the change that one observation could show.
   */
  double[] scales(FamilyRows layout, double[] weights) {
    double[] scales = new double[weights.length];
    int at = numbersAt(layout);
    for (int k = 0; k < at; k++) {
      scales[k] =
          time == TimeKind.CONTINUOUS && k < startAt(layout) ? weights[k] : Math.sqrt(weights[k]);
    }
    for (Emission emission : emissions) {
      emission.scales(weights, at, scales);
      at += emission.arity();
    }
    return scales;
  }
}
