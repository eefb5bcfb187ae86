package dev.mkv.numeric.simulation;

import dev.mkv.base.Parallel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * A range of consecutively numbered runs. They are cut into blocks by their count alone, and the
 * blocks' results are taken in order, so sums round alike on any number of threads.
 */
public record RunRange(long first, long count) {
  private static final int MAX_BLOCKS = 256;

  /** One thread's way to make the runs of a block. */
  public interface Maker<T> {
    T make(RunRange block);
  }

  /** One past the last number. */
  public long end() {
    return first + count;
  }

  /** The result of each block, worked out on all cores. */
  public <T> List<T> inBlocks(SimulationJob job, Function<Run, Maker<T>> makers) {
    int blocks = (int) Math.min(count, MAX_BLOCKS);
    List<T> results = new ArrayList<>(Collections.nCopies(blocks, null));
    Parallel.withWorkers(
        blocks,
        () -> {
          var run = new Run(job);
          Maker<T> maker = makers.apply(run);
          return k -> {
            run.report(blocks == 1 ? Double.NaN : (double) k / blocks);
            long from = start(k, blocks);
            results.set(k, maker.make(new RunRange(from, start(k + 1, blocks) - from)));
          };
        });
    return results;
  }

  private long start(int block, int blocks) {
    return first + count / blocks * block + Math.min(block, count % blocks);
  }
}
