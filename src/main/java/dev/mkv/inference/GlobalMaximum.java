package dev.mkv.inference;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.number.Digits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the highest of a likelihood's maxima, and refuses if another one is as high. */
public final class GlobalMaximum {
  /** A maximum that lies further below the highest cannot overtake it in a resample of the data. */
  private static final double COMPETING = 20;

  private static final int MAX_COMPETING = 6;

  private final List<Parameter> parameters;
  private final Likelihood likelihood;
  private final double[] typical;
  private final Monitor monitor;

  /** Takes {@code typical} values that lie strictly inside. */
  public GlobalMaximum(
      List<Parameter> parameters, Likelihood likelihood, double[] typical, Monitor monitor) {
    this.parameters = parameters;
    this.likelihood = likelihood;
    this.typical = typical;
    this.monitor = monitor;
  }

  /**
   * Searches the whole range of the parameters, beginning with climbs from some starts.
   *
   * @param impossible the refusal if the likelihood is 0 at every point, or null for the usual one
   * @throws Failure naming the parameters, if they are not identified or do not settle
   */
  public Maximum search(
      List<double[]> starts, GlobalSearch.Extent extent, @Nullable Failure impossible) {
    var search = new GlobalSearch(parameters, likelihood, starts, typical, monitor);
    search.explore(extent);
    if (impossible != null && search.candidates().isEmpty()) {
      throw impossible;
    }
    Maximum highest;
    try {
      highest = highest(search);
    } catch (Failure unsound) {
      // This throws again if the failure was an interruption.
      monitor.progress("fitting", Double.NaN);
      search.exploreWhole(true);
      highest = highest(search);
    }
    return requireUnique(highest);
  }

  /**
   * Climbs from the maxima of a like likelihood, as for a resample, and searches only if it must.
   */
  Maximum follow(Maximum earlier) {
    List<double[]> starts = new ArrayList<>();
    starts.add(Maximiser.inward(likelihood, earlier.values(), typical));
    earlier.rivals().forEach(r -> starts.add(Maximiser.inward(likelihood, r.values(), typical)));
    try {
      return requireUnique(
          highest(new GlobalSearch(parameters, likelihood, starts, typical, monitor)));
    } catch (Failure unsound) {
      // This throws again if the failure was an interruption.
      monitor.progress("fitting", Double.NaN);
      return search(List.of(typical), GlobalSearch.Extent.WHOLE, null);
    }
  }

  /**
   * Takes the best candidates to their tops, and gives the highest with the others as its rivals.
   */
  private Maximum highest(GlobalSearch search) {
    List<Newton> tops = new ArrayList<>();
    for (GlobalSearch.Candidate candidate : search.candidates()) {
      double best = search.candidates().get(0).height();
      Face.Point point =
          tops.size() < MAX_COMPETING
                  && candidate.height() > best - COMPETING - 1e-4 * Math.abs(best)
              ? Newton.interior(likelihood, candidate.values()).at(candidate.values())
              : null;
      if (point != null) {
        tops.add(new Newton(parameters, likelihood, point, typical, monitor));
      }
    }
    if (tops.isEmpty()) {
      throw Maximiser.nowhere(parameters);
    }
    tops.sort(Comparator.comparingDouble(top -> -top.point().height()));
    // Of searches that ended equally high, one that converged stands for all.
    double height = tops.get(0).point().height();
    Newton first =
        tops.stream()
            .filter(top -> top.converged() && isLevel(top.point().height(), height))
            .findFirst()
            .orElse(tops.get(0));
    tops.remove(first);
    List<Maximum> maxima = new ArrayList<>(List.of(Diagnosis.maximum(first, typical, monitor)));
    for (Newton top : tops) {
      double[] values = top.point().values();
      if (maxima.stream().allMatch(known -> known.isApartFrom(values))) {
        sound(top).ifPresent(maxima::add);
      }
    }
    return maxima.get(0).withRivals(maxima.subList(1, maxima.size()));
  }

  private Optional<Maximum> sound(Newton top) {
    try {
      return Optional.of(Diagnosis.maximum(top, typical, monitor));
    } catch (Failure unsound) {
      // This throws again if the failure was an interruption.
      monitor.progress("fitting", Double.NaN);
      return Optional.empty();
    }
  }

  private static boolean isLevel(double height, double other) {
    return Math.abs(height - other) <= 1e-6 + 1e-12 * Math.abs(height);
  }

  private static Maximum requireUnique(Maximum highest) {
    highest.rivals().forEach(rival -> requireNoTie(highest, rival));
    return highest;
  }

  /** Fails if two maxima are equally high and not the same one. */
  public static void requireNoTie(Maximum one, Maximum other) {
    if (isLevel(one.loglik().value(), other.loglik().value()) && one.isApartFrom(other.values())) {
      throw tie(one, other.values());
    }
  }

  /** The refusal of a maximum when other values are as good. It names those that differ. */
  private static Failure tie(Maximum one, double[] other) {
    List<Integer> differing =
        IntStream.range(0, other.length).filter(k -> one.differs(k, other[k])).boxed().toList();
    int first = differing.get(0);
    List<String> settings =
        Arrays.stream(new double[][] {one.values(), other})
            .sorted(Comparator.comparingDouble(values -> values[first]))
            .map(values -> settings(one.parameters(), differing, values))
            .toList();
    return new Failure(
        "two separate values fit the data equally well: "
            + Words.list(settings, differing.size() == 1 ? "and" : "and also"),
        "write the family so that only one of them is possible, as by declaring a `rate` where the"
            + " sign does not matter, or give a parameter its value");
  }

  static String settings(List<Parameter> parameters, List<Integer> chosen, double[] at) {
    return chosen.stream()
        .map(k -> parameters.get(k).name() + " = " + Digits.of(at[k]))
        .collect(Collectors.joining(", ", "`", "`"));
  }
}
