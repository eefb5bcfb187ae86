package dev.mkv.fit.likelihood;

import dev.mkv.base.MemoryLimit;
import dev.mkv.data.Paths;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;
import org.apache.commons.rng.sampling.distribution.GuideTableDiscreteSampler;

/**
 * Simulates paths from a fit of order 2 or more, for the bootstrap. They are as many as in the
 * data, begin as those did, and have as many steps in all.
 */
public final class PathSimulator {
  private final OrderFit fit;
  private final List<String> labels;
  private final double[] openingCounts;
  private final double pathCount;

  /** By history, the steps that were seen from it. An absorbing history has none. */
  private final double[] visits;

  private final long steps;

  /** The most steps in one path: the mean, or where paths end by themselves the most seen. */
  private final int longest;

  /** Takes a fit, and the paths that it was fitted to. */
  public PathSimulator(OrderFit fit, Paths paths) {
    this.fit = fit;
    labels = paths.labels();
    FreeFit cells = fit.cells();
    openingCounts = fit.initialHistories().counts().stream().mapToDouble(Real::value).toArray();
    pathCount = Arrays.stream(openingCounts).sum();
    visits = new double[fit.rows()];
    Arrays.setAll(visits, from -> cells.absorbing(from) ? 0 : cells.counts().rowTotal(from));
    steps = (long) Arrays.stream(visits).sum();
    MemoryLimit.require(
        16.0 * steps + (64 + 8.0 * fit.order()) * pathCount,
        "simulating these paths",
        "leave out `bootstrap`");
    double longPaths =
        IntStream.range(0, paths.pathCount())
            .filter(k -> paths.length(k) > fit.order())
            .mapToDouble(paths::weight)
            .sum();
    longest =
        IntStream.range(0, visits.length).anyMatch(cells::absorbing)
            ? IntStream.range(0, paths.pathCount()).map(paths::length).max().orElseThrow()
            : (int) Math.ceil(steps / longPaths);
  }

  /** Draws one resample. Several threads may call this at once. */
  public Paths draw(UniformRandomProvider random) {
    var moves = new DiscreteSampler[visits.length];
    int[][] targets = new int[visits.length][];
    for (int from = 0; from < moves.length; from++) {
      targets[from] = visits[from] == 0 ? new int[0] : fit.cells().targets(from);
      if (visits[from] > 0) {
        moves[from] = GuideTableDiscreteSampler.of(random, Resampling.weights(fit.cells(), from));
      }
    }
    DiscreteSampler initialHistories = GuideTableDiscreteSampler.of(random, openingCounts);
    // Steps that are left over go into paths that are resumed at a typical history.
    DiscreteSampler resumptions =
        steps == 0 ? initialHistories : GuideTableDiscreteSampler.of(random, visits);
    List<int[]> drawn = new ArrayList<>();
    int[] path = new int[longest + fit.order()];
    for (long left = steps; left > 0 || drawn.size() < pathCount; ) {
      int[] first =
          drawn.size() < pathCount
              ? fit.initialHistories().runs().get(initialHistories.sample())
              : fit.histories().get(resumptions.sample());
      System.arraycopy(first, 0, path, 0, first.length);
      int length = first.length;
      if (length == fit.order()) {
        int state = fit.state(first);
        for (; length < path.length && left > 0 && targets[state].length > 0; left--) {
          state = targets[state][moves[state].sample()];
          path[length++] = fit.last(state);
        }
      }
      drawn.add(Arrays.copyOf(path, length));
    }
    return paths(drawn);
  }

  private Paths paths(List<int[]> drawn) {
    var builder = new Paths.Builder(drawn.stream().mapToLong(path -> path.length).sum(), false);
    for (int k = 0; k < drawn.size(); k++) {
      builder.begin(1, k >= pathCount);
      for (int state : drawn.get(k)) {
        builder.add(state);
      }
    }
    return builder.build(labels, List.of());
  }
}
