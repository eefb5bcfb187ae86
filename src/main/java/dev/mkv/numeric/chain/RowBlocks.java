package dev.mkv.numeric.chain;

import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.RectangularMoves;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/** The rows of a chain while threads write them, block by block. */
final class RowBlocks {

  private record Block(int[] targets, PackedWeights weights, double error, double stayError) {}

  private final StateSet states;
  private final TimeKind time;
  private final int blockSize;

  private final Block[] blocks;
  private final int[] start;
  private final double[] stays;
  private final AtomicLong written = new AtomicLong();

  RowBlocks(StateSet states, TimeKind time, int blockSize) {
    this.states = states;
    this.time = time;
    this.blockSize = blockSize;

    blocks = new Block[(states.size() + blockSize - 1) / blockSize];
    start = new int[states.size() + 1];
    stays = new double[time == TimeKind.DISCRETE ? states.size() : 0];
  }

  int blocks() {
    return blocks.length;
  }

  Writer writer(Successors successors) {
    return new Writer(successors);
  }

  FiniteChain join(IntFunction<String> names) {
    for (int state = 0; state < states.size(); state++) {
      start[state + 1] += start[state];
    }
    int[] targets = new int[start[states.size()]];
    double[] weights = new double[targets.length];
    double error = 0;
    double stayError = 0;
    for (int k = 0; k < blocks.length; k++) {
      Block block = blocks[k];
      System.arraycopy(block.targets, 0, targets, start[k * blockSize], block.targets.length);
      block.weights.copyTo(weights, start[k * blockSize]);
      error = Math.max(error, block.error);
      stayError = Math.max(stayError, block.stayError);
    }
    return new FiniteChain(
        time,
        new Moves(start, targets, weights, error),
        RectangularMoves.weights(stays, stayError),
        names);
  }

  /** One thread's work. */
  final class Writer implements StateSet.Visitor {
    private final Successors successors;
    private final RowBuffer row = new RowBuffer(states.packing());
    private final RowAppender moves = new RowAppender(states);
    private double stayError;

    private Writer(Successors successors) {
      this.successors = successors;
    }

    /** Writes a block, and gives the number of moves that all threads have written. */
    long write(int block) {
      moves.size = 0;
      moves.error = 0;
      stayError = 0;
      states.visit(block * blockSize, Math.min(states.size(), (block + 1) * blockSize), this);
      blocks[block] = new Block(moves.targets(), moves.packedWeights(), moves.error, stayError);
      return written.addAndGet(moves.size);
    }

    @Override
    public void visit(int state, long[] valuation) {
      int first = moves.size;
      row.clear();
      if (!successors.quickly(valuation, row) || !moves.append(row)) {
        moves.size = first;
        row.clear();
        successors.carefully(valuation, row);

        if (!moves.append(row)) {
          throw new IllegalStateException("a move left the listed states");
        }
      }
      start[state + 1] = moves.size - first;
      if (time == TimeKind.DISCRETE) {
        stays[state] = row.stayProbability();
        stayError = row.stayError() > stayError ? row.stayError() : stayError;
      }
    }
  }
}
