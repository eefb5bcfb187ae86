package dev.mkv.model.infinite;

import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.StateSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds the phases that each tail of a chain has, and reads them: all that its {@code where}
 * allows, or else those that some starts may reach.
 *
 * <p>For the latter, the states are listed up to an edge. The phases that cross it are read, and
 * the states at which they may come back are listed from too, until no new phase crosses. If the
 * rules still change beyond the edge, it is moved out and the search starts again.
 */
final class TailSearch {
  private static final int FIRST_EDGE = 32;

  private final ChainRules rules;
  private final LevelAxis axis;
  private final List<TailReader> readers = new ArrayList<>();
  private long edge;

  /** With no starts, it finds all the phases. */
  TailSearch(ChainRules rules, LevelAxis axis, List<long[]> starts) {
    this.rules = rules;
    this.axis = axis;
    if (starts.isEmpty()) {
      restart();
      List<long[]> phases = axis.phases();
      readers.forEach(reader -> phases.stream().filter(reader::allows).forEach(reader::read));
      return;
    }
    long needed = starts.stream().mapToLong(start -> Math.abs(axis.level(start))).max().orElse(0);
    needed = Math.max(needed, finiteEnd());
    do {
      edge = needed < FIRST_EDGE ? FIRST_EDGE : needed + FIRST_EDGE;
      restart();
      search(starts);
      needed = readers.stream().mapToLong(TailReader::from).max().orElse(0);
    } while (needed > edge);
  }

  /** A reader for each direction in which the range has no end. */
  List<TailReader> readers() {
    return readers;
  }

  /** The distance from 0 up to which states were listed. */
  long edge() {
    return edge;
  }

  /** The t at which the range begins, if it has one tail. */
  private long finiteEnd() {
    return axis.isEndless(1) == axis.isEndless(-1)
        ? 0
        : axis.isEndless(1) ? axis.end(-1) : -axis.end(1);
  }

  private void restart() {
    readers.clear();
    for (int direction : new int[] {1, -1}) {
      if (axis.isEndless(direction)) {
        readers.add(new TailReader(rules, axis, direction));
      }
    }
  }

  private void search(List<long[]> starts) {
    StateSet states;
    do {
      List<long[]> seeds = new ArrayList<>(starts);
      readers.forEach(reader -> seeds.addAll(reader.entries(edge)));
      states = listed(seeds);
    } while (readsMore(states) && readers.stream().allMatch(reader -> reader.from() <= edge));
    for (TailReader reader : readers) {
      long farthest = 0;
      for (int index = 0; index < states.size(); index++) {
        long[] state = states.valuation(index);
        if (!reader.hasRead(state)) {
          farthest = Math.max(farthest, reader.direction * axis.level(state));
        }
      }
      reader.pass(farthest);
    }
  }

  private StateSet listed(List<long[]> seeds) {
    Predicate<long[]> inner =
        state -> readers.stream().allMatch(reader -> reader.direction * axis.level(state) <= edge);
    Explorer rows = LineChain.explorer(rules.model, (double) edge * seeds.size());
    return new TruncatedModel(rules.model, rows, seeds, inner, null)
        .explorer(seeds.size())
        .reachable(seeds, Truncation.MAX_STATES)
        .orElseThrow(LineChain::tooWide);
  }

  /** Reads the phases of the states beyond the edge, and says whether they lead to anything new. */
  private boolean readsMore(StateSet states) {
    boolean more = false;
    for (TailReader reader : readers) {
      List<long[]> crossing =
          IntStream.range(0, states.size())
              .mapToObj(states::valuation)
              .filter(state -> reader.direction * axis.level(state) > edge)
              .toList();
      for (long[] state : crossing) {
        if (!reader.hasRead(state)) {
          more = true;
          if (reader.allows(state)) {
            reader.read(state);
          }
        }
      }
      more |= reader.enterBy(crossing.stream().filter(reader::hasRead).toList());
    }
    return more;
  }
}
