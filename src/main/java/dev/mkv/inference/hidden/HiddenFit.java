package dev.mkv.inference.hidden;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.inference.GlobalMaximum;
import dev.mkv.inference.GlobalSearch;
import dev.mkv.inference.Likelihood;
import dev.mkv.inference.Maximiser;
import dev.mkv.inference.Maximum;
import dev.mkv.inference.RowFamily;
import dev.mkv.inference.Rows;
import dev.mkv.inference.StationaryLaw;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the highest maximum of a hidden family's likelihood, from seeded starts. Long data are
 * searched on a sample, and only the best of what is found there goes on to more of them. See
 * docs/methods/hidden.md.
 */
public final class HiddenFit {
  private static final int FIRST_SAMPLE = 2000;
  private static final int SECOND_SAMPLE = 20_000;
  private static final int ROUND = 6;
  private static final int MOST_ROUNDS = 20;

  /** The search may stop once this many starts have led to the highest summit. */
  private static final int WITNESSES = 4;

  /** Summits that differ in height by less than this are taken for one. */
  private static final double ALIKE = 2e-3;

  /** This many summits of a sample go on, if they are no further below its highest than this. */
  private static final int FINALISTS = 3;

  private static final double IN_THE_RUNNING = 12;

  private static final int MAX_SCANS = 5;

  /** Weights that differ by less than this share of their scales are taken for the same. */
  private static final double SAME = 0.05;

  /**
   * What was found.
   *
   * @param start the start that led to it
   * @param starts how many starts were tried
   * @param witnesses how many of them led to it
   * @param collapsed a state whose law collapsed from some start and gave more, or -1
   */
  @SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
  public record Result(Maximum maximum, double[] start, int starts, int witnesses, int collapsed) {}

  /** Where a climb began and ended, and which state's law collapsed there, or -1. */
  private static final class Summit {
    final double[] start;
    final double[] values;
    final double height;
    final int collapsed;
    int witnesses;

    Summit(double[] start, double[] values, double height, int collapsed, int witnesses) {
      this.start = start;
      this.values = values;
      this.height = height;
      this.collapsed = collapsed;
      this.witnesses = witnesses;
    }
  }

  private final HiddenFamily family;
  private final Series series;
  private final IntFunction<Failure> impossible;
  private final Monitor monitor;
  private final RowFamily rows;
  private final Rows inside;
  private int starts;
  private @Nullable Summit collapse;

  /** Takes the refusal of an observation, by its position, that the family cannot give. */
  public HiddenFit(
      HiddenFamily family, Series series, IntFunction<Failure> impossible, Monitor monitor) {
    this.family = family;
    this.series = series;
    this.impossible = impossible;
    this.monitor = monitor;
    rows = family.rows().get();
    inside = Objects.requireNonNull(rows.at(rows.inside()));
    if (!family.ownStart() && StationaryLaw.of(inside) == null) {
      throw noStart();
    }
  }

  /** The refusal of a hidden chain with no start and several stationary laws. */
  public static Failure noStart() {
    return new Failure(
        "the hidden chain has several closed classes, so no one stationary law can be its start",
        "give it a `start` line");
  }

  /** Searches from afar. */
  public Result search() {
    Series sample = series.sample(FIRST_SAMPLE);
    List<Summit> summits = explore(sample);
    if (summits.isEmpty() && sample.size() < series.size()) {
      // A splice can be impossible where the data are not.
      requirePossible();
      sample = series.sample(SECOND_SAMPLE);
      summits = explore(sample);
    }
    if (!summits.isEmpty() && !rows.isLinear()) {
      summits = scan(summits, sample);
    }
    if (sample.size() < series.size() && !summits.isEmpty()) {
      summits = narrow(summits);
    }
    if (summits.isEmpty()) {
      requirePossible();
      summits = ranked(List.of(climb(rows, rows.inside(), rows.inside(), series, 1)));
    }
    return finish(summits);
  }

  /** Climbs from a fit to like data, so that the hidden states keep their names. */
  public Result follow(Result earlier) {
    Likelihood likelihood = new HiddenEvidence(family, series, monitor).about(rows);
    double[] from = Maximiser.inward(likelihood, earlier.maximum.values(), earlier.start);
    Summit summit = climb(rows, earlier.start, from, series.sample(SECOND_SAMPLE), 1);
    starts = 1;
    return finish(ranked(List.of(summit)));
  }

  private void requirePossible() {
    var evidence = new HiddenEvidence(family, series, monitor);
    evidence.at(inside, new double[inside.weights().length]);
    if (evidence.impossibleAt() >= 0) {
      throw impossible.apply(evidence.impossibleAt());
    }
  }

  /** Climbs from new starts, a round at a time, until the best summit has been found often. */
  private List<Summit> explore(Series sample) {
    int fewest = Math.min(MOST_ROUNDS / 2, family.size() * family.size() / 2 + 1);
    List<Summit> all = new ArrayList<>();
    List<Summit> summits = List.of();
    for (int round = 0; round < Math.min(MOST_ROUNDS, 3 * fewest); round++) {
      Summit[] found = new Summit[ROUND];
      Parallel.forEach(ROUND, k -> found[k] = attempt(all.size() + k, sample));
      all.addAll(List.of(found));
      summits = ranked(all);
      if (round + 1 >= fewest && !summits.isEmpty() && summits.get(0).witnesses >= WITNESSES) {
        break;
      }
    }
    starts = all.size();
    return summits;
  }

  /**
   * Where the weights are not linear in the parameters, a formula can have maxima that no guess at
   * the hidden states leads to. This looks for them along each parameter from the best summit.
   */
  private List<Summit> scan(List<Summit> summits, Series sample) {
    RowFamily own = family.rows().get();
    var evidence = new HiddenEvidence(family, sample, monitor);
    List<Summit> all = summits;
    for (int round = 0; round < MAX_SCANS; round++) {
      Summit best = all.get(0);
      var search =
          new GlobalSearch(
              own.parameters(), evidence.about(own), List.of(best.values), best.start, monitor);
      search.exploreAround(best.values);
      List<Summit> found = new ArrayList<>();
      for (GlobalSearch.Candidate candidate : search.candidates()) {
        found.add(measure(evidence, own, best.start, candidate.values(), 0));
      }
      all = ranked(Stream.concat(all.stream(), found.stream()).toList());
      if (all.get(0).height < best.height + ALIKE) {
        found.removeIf(summit -> !givesSameChain(own, best.values, summit.values));
        requireOneSetting(found, best.start);
        break;
      }
    }
    return all;
  }

  private boolean givesSameChain(RowFamily own, double[] values, double[] others) {
    Rows at = own.at(values);
    Rows other = own.at(others);
    if (at == null || other == null || at.weights().length != other.weights().length) {
      return false;
    }
    double[] scales = family.scales(at, at.weights());
    return IntStream.range(0, scales.length)
        .noneMatch(k -> Math.abs(at.weights()[k] - other.weights()[k]) > SAME * scales[k]);
  }

  /** Fails if separate values give one chain. Values that only rename its states are no fault. */
  private void requireOneSetting(List<Summit> alike, double[] start) {
    Likelihood likelihood = new HiddenEvidence(family, series, monitor).about(rows);
    List<Maximum> maxima = new ArrayList<>();
    for (int k = 0; k < alike.size() && alike.size() > 1; k++) {
      try {
        maxima.add(
            Maximiser.settle(rows.parameters(), likelihood, alike.get(k).values, start, monitor));
      } catch (Failure unsound) {
        // This throws again if the failure was an interruption.
        monitor.progress(Trellis.STAGE, Double.NaN);
      }
    }
    maxima.forEach(other -> GlobalMaximum.requireNoTie(maxima.get(0), other));
  }

  private Summit attempt(int number, Series sample) {
    var random = new SplittableRandom(number);
    RowFamily own = family.rows().get();
    boolean ordered = family.emissions().get(0).kind() != Emission.Kind.LISTED;
    Series seen = sample.seen();
    int[] states = Labelling.guess(number, seen, family.size(), ordered, random);
    double inertia = number == 0 || random.nextBoolean() ? random.nextDouble(0.5, 0.9) : 0;
    double[] wanted = Targets.of(family, seen, inside, states, inertia);
    double[] start = Matching.nearest(own, inside, wanted, family.scales(inside, wanted));
    return climb(own, start, start, sample, 1);
  }

  private Summit climb(RowFamily own, double[] start, double[] from, Series on, int witnesses) {
    var evidence = new HiddenEvidence(family, on, monitor);
    Likelihood likelihood = evidence.about(own);
    double[] values = Maximiser.approach(own.parameters(), likelihood, from, monitor);
    return measure(evidence, own, start, values, witnesses);
  }

  private Summit measure(
      HiddenEvidence evidence, RowFamily own, double[] start, double[] values, int witnesses) {
    double height = evidence.about(own).at(values, new double[values.length]);
    int collapsed = Double.isFinite(height) ? evidence.collapsed(inside) : -1;
    return new Summit(start, values, height, collapsed, witnesses);
  }

  /** The different sound summits, highest first. Of equals, the earliest stands for all. */
  private List<Summit> ranked(List<Summit> found) {
    List<Summit> summits = new ArrayList<>();
    for (Summit summit : found) {
      if (summit.collapsed >= 0) {
        collapse = collapse == null || summit.height > collapse.height ? summit : collapse;
      } else if (Double.isFinite(summit.height)) {
        int place = 0;
        while (place < summits.size() && summits.get(place).height > summit.height + ALIKE) {
          place++;
        }
        if (place == summits.size() || summits.get(place).height < summit.height - ALIKE) {
          summits.add(place, new Summit(summit.start, summit.values, summit.height, -1, 0));
        }
        summits.get(place).witnesses += summit.witnesses;
      }
    }
    return summits;
  }

  /** Takes the best summits of a first sample up a larger one, and ranks them on all the data. */
  private List<Summit> narrow(List<Summit> summits) {
    Series sample = series.sample(SECOND_SAMPLE);
    List<Summit> best = new ArrayList<>(summits.subList(0, Math.min(FINALISTS, summits.size())));
    best.removeIf(summit -> summit.height < summits.get(0).height - IN_THE_RUNNING);
    Summit[] climbed = new Summit[best.size()];
    Parallel.forEach(
        climbed.length,
        k -> {
          Summit summit = best.get(k);
          climbed[k] =
              climb(family.rows().get(), summit.start, summit.values, sample, summit.witnesses);
        });
    collapse = null;
    List<Summit> left = ranked(List.of(climbed));
    if (left.size() < 2 || sample.size() == series.size()) {
      return left;
    }
    var evidence = new HiddenEvidence(family, series, monitor);
    List<Summit> measured = new ArrayList<>();
    for (Summit summit : left) {
      measured.add(measure(evidence, rows, summit.start, summit.values, summit.witnesses));
    }
    return ranked(measured);
  }

  private Result finish(List<Summit> summits) {
    if (summits.isEmpty()) {
      requirePossible();
      throw collapse == null ? nowhere() : degenerate(collapse.collapsed);
    }
    Summit best = summits.get(0);
    var evidence = new HiddenEvidence(family, series, monitor);
    if (!Double.isFinite(measure(evidence, rows, best.start, best.values, 0).height)) {
      requirePossible();
    }
    int passedOver = collapse != null && collapse.height > best.height ? collapse.collapsed : -1;
    Maximum maximum;
    try {
      maximum =
          Maximiser.settle(
              rows.parameters(), evidence.about(rows), best.values, best.start, monitor);
    } catch (Failure unsound) {
      // This throws again if the failure was an interruption.
      monitor.progress(Trellis.STAGE, Double.NaN);
      throw passedOver < 0 ? unsound : degenerate(passedOver);
    }
    Summit top = measure(evidence, rows, best.start, maximum.values(), 0);
    evidence.release();
    if (top.collapsed >= 0) {
      throw degenerate(top.collapsed);
    }
    return new Result(maximum, best.start, starts, best.witnesses, passedOver);
  }

  private static Failure nowhere() {
    return new Failure(
        "the data are impossible, or too improbable for a double, at every value that was tried",
        "check that the family can produce these data");
  }

  private Failure degenerate(int state) {
    return new Failure(
        "the likelihood has no sound maximum: the law of state "
            + rows.name(state)
            + " shrinks onto one value or a few observations, where its density can grow without"
            + " limit",
        "use fewer states, let the states share one spread, or emit a discrete law if values"
            + " repeat");
  }
}
