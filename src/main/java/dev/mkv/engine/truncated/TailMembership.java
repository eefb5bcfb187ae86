package dev.mkv.engine.truncated;

import dev.mkv.lang.value.Lists;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.LineChain;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.HittingBounds;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** How much of each tail of a chain on a line lies in a set of states. */
final class TailMembership {
  private TailMembership() {}

  /**
   * Gives the set as it appears in each truncation of the line, and widens the focus to where its
   * membership stops changing.
   */
  static Function<Truncation, HittingBounds.Place> of(StateCondition set, LineChain.Focus focus) {
    List<HittingBounds.Share> down = shares(set, focus, -1);
    List<HittingBounds.Share> up = shares(set, focus, 1);
    return truncation ->
        new HittingBounds.Place(set.in(truncation.chain()), direction -> direction > 0 ? up : down);
  }

  /** The set's share of each phase of a tail. */
  static List<HittingBounds.Share> shares(
      StateCondition set, LineChain.Focus focus, int direction) {
    return Lists.mapped(
        focus.share(set.test().map(Quantity::function).orElse(null), set.members(), direction),
        share -> complemented(set, share));
  }

  private static HittingBounds.Share complemented(StateCondition set, HittingBounds.Share share) {
    return switch (share) {
      case ALL -> set.isComplemented() ? HittingBounds.Share.NONE : share;
      case NONE -> set.isComplemented() ? HittingBounds.Share.ALL : share;
      case UNKNOWN -> share;
    };
  }

  /** The state at which a chain on a line enters a set, if it is proved that there is just one. */
  static Optional<long[]> onlyEntrance(Model model, StateCondition set) {
    Truncation truncation;
    try {
      LineChain line = FarStates.of(model).levels();
      LineChain.Focus focus = line.focus();
      for (ClassifiedTail side : line.sides()) {
        List<HittingBounds.Share> shares = shares(set, focus, side.tail().direction());
        // A segment holds the states that can fall into its core, if falls are bounded.
        if (shares.contains(HittingBounds.Share.UNKNOWN)
            || (shares.contains(HittingBounds.Share.NONE)
                && (shares.contains(HittingBounds.Share.ALL)
                    || Double.isInfinite(side.tail().longestFall())))) {
          return Optional.empty();
        }
      }
      truncation = focus.truncation();
    } catch (Undecided unread) {
      return Optional.empty();
    }
    ListedChain chain = truncation.chain();
    Moves moves = chain.chain().moves();
    BitSet inside = set.in(chain);
    int[] entrances =
        IntStream.range(0, chain.size())
            .filter(state -> !inside.get(state) && !truncation.fringe().get(state))
            .flatMap(
                state ->
                    Arrays.stream(moves.target(), moves.start()[state], moves.start()[state + 1]))
            .filter(inside::get)
            .distinct()
            .toArray();
    return entrances.length == 1
        ? Optional.of(model.valuationOf(chain.states().get(entrances[0])))
        : Optional.empty();
  }
}
