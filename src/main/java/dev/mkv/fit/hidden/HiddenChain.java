package dev.mkv.fit.hidden;

import java.util.List;

/**
 * A hidden chain in doubles.
 *
 * @param from by entry, the state that a move leaves. Stays are entries too
 * @param moves by the {@linkplain ObservationSeries#lengths length of a gap}, each entry's
 *     probability
 * @param numbers the parameters of the states' emission laws, one after another
 */
@SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
public record HiddenChain(
    double[] start,
    int[] from,
    int[] to,
    double[][] moves,
    List<Emission> emissions,
    double[] numbers) {
  public int size() {
    return start.length;
  }

  static boolean areWeights(double[] weights) {
    for (double weight : weights) {
      if (!(weight >= 0 && weight < Double.POSITIVE_INFINITY)) {
        return false;
      }
    }
    return true;
  }

  double[][] logMoves() {
    double[][] logs = new double[moves.length][from.length];
    for (int gap = 0; gap < moves.length; gap++) {
      for (int entry = 0; entry < from.length; entry++) {
        logs[gap][entry] = Math.log(moves[gap][entry]);
      }
    }
    return logs;
  }
}
