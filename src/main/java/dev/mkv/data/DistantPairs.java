package dev.mkv.data;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Successive observations of a chain in discrete time that are two or more steps apart, since the
 * values between them are missing.
 */
public final class DistantPairs {
  private static final int MAX_STEPS = 100_000;

  /** The most probabilities that may be stored for the laws after each step of the longest gap. */
  private static final double MAX_NUMBERS = 2e7;

  /** Leaving the pairs out may shift an estimate by at most so many standard errors. */
  private static final double MAX_SHIFT = 0.5;

  private static final Comparator<Pair> ORDER =
      Comparator.comparingInt(Pair::from).thenComparingInt(Pair::steps).thenComparingInt(Pair::to);

  public static final DistantPairs NONE = new DistantPairs(List.of());

  private final List<Pair> pairs;

  /** The same pairs, in lists that each begin in one state. */
  private final List<List<Pair>> sources;

  /** How often one state was next seen as another, so many steps later. */
  public record Pair(int from, int steps, int to, double count) {}

  private DistantPairs(List<Pair> unsorted) {
    pairs = unsorted.stream().sorted(ORDER).toList();
    sources =
        List.copyOf(
            pairs.stream()
                .collect(Collectors.groupingBy(Pair::from, TreeMap::new, Collectors.toList()))
                .values());
  }

  static DistantPairs of(Paths paths) {
    Paths seen = paths.observed();
    Map<Pair, Double> counts = new TreeMap<>(ORDER);
    for (int k = 0; k < seen.pathCount(); k++) {
      int[] path = seen.path(k);
      for (int at = 1; at < path.length; at++) {
        if (seen.stride(k, at) > 1) {
          counts.merge(
              new Pair(path[at - 1], seen.stride(k, at), path[at], 0), seen.weight(k), Double::sum);
        }
      }
    }
    List<Pair> pairs = new ArrayList<>();
    counts.forEach((pair, count) -> pairs.add(new Pair(pair.from, pair.steps, pair.to, count)));
    return new DistantPairs(pairs);
  }

  /** The pairs, sorted by first state and then by length. */
  public List<Pair> pairs() {
    return pairs;
  }

  public boolean isEmpty() {
    return pairs.isEmpty();
  }

  public double total() {
    return pairs.stream().mapToDouble(Pair::count).sum();
  }

  /** Describes the pairs, as in "3 pairs of observations several steps apart". */
  public String describe() {
    return Words.count((long) total(), "pair") + " of observations several steps apart";
  }

  /** The same pairs, with each state s called {@code numbers[s]}. */
  public DistantPairs renumbered(int[] numbers) {
    return new DistantPairs(
        pairs.stream()
            .map(pair -> new Pair(numbers[pair.from], pair.steps, numbers[pair.to], pair.count))
            .toList());
  }

  /** How many times their likelihood multiplies a law by the matrix. */
  public double products() {
    return sources.stream().mapToDouble(DistantPairs::longest).sum();
  }

  /** The pairs in lists that each begin in one state, in order of length. */
  public List<List<Pair>> bySource() {
    return sources;
  }

  /** The steps of the last pair in one of those lists. */
  public static int longest(List<Pair> source) {
    return source.get(source.size() - 1).steps;
  }

  /** Refuses a gap through which a chain with so many states cannot be followed. */
  public void requireWithinReach(int states) {
    int longest = pairs.stream().mapToInt(Pair::steps).max().orElse(0);
    long limit = (long) Math.min(MAX_STEPS, MAX_NUMBERS / states);
    if (longest > limit) {
      throw new Failure(
          "the data have a gap of "
              + Words.count(longest, "step")
              + ", and the limit for this chain is "
              + Words.grouped(limit),
          "make separate paths of the records on either side of it, with `group`");
    }
  }

  /**
   * Refuses to leave the pairs out of an estimate where that could bias it.
   *
   * <p>The other steps are a fair sample if whether a value is missing does not depend on the
   * value. But the entry into a final state, such as death, is usually recorded when other values
   * are not. If a share m of the pairs is left out, the n entries then look too frequent by the
   * share m, which is m √n standard errors.
   *
   * @param user what would leave them out, such as "a fit with a `prior`"
   */
  public void requireNegligible(Counts steps, String user) {
    if (isEmpty()) {
      return;
    }
    BitSet ends = finalStates(steps);
    double entries = 0;
    double used = 0;
    for (int from = ends.nextClearBit(0);
        from < steps.labels().size();
        from = ends.nextClearBit(from + 1)) {
      used += steps.rowTotal(from);
      for (int to : steps.targets(from)) {
        entries += ends.get(to) ? steps.get(from, to) : 0;
      }
    }
    double omitted =
        pairs.stream().filter(pair -> !ends.get(pair.from)).mapToDouble(Pair::count).sum();
    if (omitted / (omitted + used) * Math.sqrt(entries) > MAX_SHIFT) {
      throw new Failure(
          user
              + " cannot use the "
              + describe()
              + ", and without them the chance of entering "
              + Words.list(ends.stream().mapToObj(steps.labels()::get).toList(), "or")
              + " may come out too high",
          "fit `to` a family, or a free matrix of order 1 with no `prior`: these run on through"
              + " missing values");
    }
  }

  /** The states that neither a step nor one of these pairs is seen to leave. */
  BitSet finalStates(Counts steps) {
    var ends = new BitSet();
    for (int state = 0; state < steps.labels().size(); state++) {
      ends.set(state, steps.rowTotal(state) == steps.get(state, state));
    }
    pairs.stream().filter(pair -> pair.to != pair.from).forEach(pair -> ends.clear(pair.from));
    return ends;
  }
}
