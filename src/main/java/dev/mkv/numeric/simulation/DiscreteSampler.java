package dev.mkv.numeric.simulation;

import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;

/** A finite law over positions, drawn from in constant time. Threads may share it. */
public final class DiscreteSampler {
  private final AliasTables table = new AliasTables();
  private final long law;

  /** The weights are at least 0, and are relative. */
  public DiscreteSampler(List<Real> weights) {
    this(weights.stream().mapToDouble(Real::value).toArray());
  }

  public DiscreteSampler(double... weights) {
    int[] positions = IntStream.range(0, weights.length).filter(k -> weights[k] > 0).toArray();
    double[] positive = Arrays.stream(weights).filter(weight -> weight > 0).toArray();
    law = table.add(positions, positive, positions.length);
  }

  public int draw(UniformRandomProvider random) {
    return table.draw(law, random.nextLong());
  }
}
