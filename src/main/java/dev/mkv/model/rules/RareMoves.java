package dev.mkv.model.rules;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Distribution;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.RareMoveSearch;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.Successors;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The moves of a chain that only the {@link RareOutcomes} of its laws make. They cannot change a
 * number that a double holds, but they can change which states reach which, so those that might are
 * added to the listed chain as faint moves.
 *
 * <p>A chain gets all of them if it is small, or if each state has only a few. Otherwise a move is
 * left out if its target is reached anyway: inside a closed class, or from a state that leaves its
 * class by a listed move.
 */
public final class RareMoves implements RareMoveSearch {
  /** A chain of up to this many states gets every rare move that a short search finds. */
  private static final int SMALL = 64;

  /** So does a chain of up to this many, if no state has more than {@link #FEW} of them. */
  private static final int MEDIUM = 20_000;

  private static final int FEW = 8;

  /** The outcomes and ranges that a search may try, beside those for each state. */
  private static final int MAX_TRIES = 50_000;

  private static final int TRIES_PER_STATE = 64;

  private final ChainRules rules;
  private final Model model;
  private final Map<long[], List<long[]>> targets = new TreeMap<>(Arrays::compare);

  /** The model has the moves that {@code rules} gives, as far as they lead to its states. */
  public RareMoves(ChainRules rules, Model model) {
    this.rules = rules;
    this.model = model;
  }

  @Override
  public boolean mayLeaveRow(long[] valuation) {
    Set<long[]> listed = new TreeSet<>(Arrays::compare);
    listed.addAll(new RowReader(rules, valuation, 0).row().moves().states());
    listed.add(valuation);
    int before = listed.size();
    var search =
        new RareOutcomes.Search() {
          private int tries;

          @Override
          public boolean covers(long[] low, long[] high) {
            return allBetween(low, high, listed::contains);
          }

          @Override
          public void found(long[] target) {
            listed.add(target);
          }

          @Override
          public boolean proceeds() {
            return listed.size() == before && tries++ < MAX_TRIES;
          }
        };
    return !new RowReader(rules, valuation, 0).searchRareOutcomes(search) || listed.size() > before;
  }

  /** Whether every state of a box passes a test. */
  static boolean allBetween(long[] low, long[] high, Predicate<long[]> test) {
    long[] valuation = low.clone();
    while (test.test(valuation)) {
      int cell = valuation.length - 1;
      for (; cell >= 0 && valuation[cell] == high[cell]; cell--) {
        valuation[cell] = low[cell];
      }
      if (cell < 0) {
        return true;
      }
      valuation[cell]++;
    }
    return false;
  }

  @Override
  public Explorer addedTo(Explorer listed) {
    return targets.isEmpty() ? listed : listed.rewritten(WithRareMoves::new, true);
  }

  @Override
  public boolean findIn(ListedChain listed, boolean whole) {
    var finder = new Finder(listed, whole);
    finder.findBetweenClasses();

    if (rules.dynamics.sampler() != null) {
      if (finder.added) {
        throw undecided(model);
      }
    } else if (!finder.added && listed.size() <= MEDIUM) {
      finder.findInEachRow();
    }
    return finder.added;
  }

  static Failure undecided(Model model) {
    return new Failure(
        "which states of "
            + model.title()
            + " reach which depends on outcomes of a law that are rarer than 1e-300, and they"
            + " cannot all be followed",
        "use fewer states, or a law with a last outcome, such as `binomial`");
  }

  @Override
  public List<long[]> targetsOf(long[] valuation) {
    return targets.getOrDefault(valuation, List.of());
  }

  /** One search of one listing. A state is known if it is marked, or lies in the known run. */
  private final class Finder implements RareOutcomes.Search {
    private final ListedChain listed;
    private final StateSet states;
    private final Moves moves;
    private final boolean whole;
    private final int[] marks;
    private IntList found = new IntList();
    private int mark;
    private int runStart;
    private int runEnd;
    private long[] source = new long[0];
    private long triesLeft;
    private boolean added;

    Finder(ListedChain listed, boolean whole) {
      this.listed = listed;
      this.whole = whole;
      states = listed.stateSet();
      moves = listed.chain().moves();
      marks = new int[states.size()];
    }

    /**
     * Takes each class after those that it leads to, and keeps for each the longest run of
     * consecutive states that it is known to reach.
     */
    void findBetweenClasses() {
      Components classes = new Components(moves, new BitSet(), listed.settings().monitor());
      long[] runs = new long[classes.count()];
      triesLeft = MAX_TRIES + (long) TRIES_PER_STATE * states.size();
      for (int each = 0; each < runs.length; each++) {
        mark++;
        List<Long> reached = new ArrayList<>();
        for (int state : classes.states(each)) {
          marks[state] = mark;
          reached.add(run(state, state + 1));
          for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
            int other = classes.of(moves.target()[move]);
            marks[moves.target()[move]] = mark;
            if (other != each) {
              reached.add(runs[other]);
            }
          }
        }
        keepLongest(reached);
        found = new IntList();
        for (int state : classes.states(each)) {
          if (!(whole && runEnd - runStart == states.size()) && !search(state)) {
            throw undecided(model);
          }
        }
        Arrays.stream(found.toArray()).forEach(state -> reached.add(run(state, state + 1)));
        runs[each] = keepLongest(reached);
      }
    }

    private static long run(int start, int end) {
      return (long) start << Integer.SIZE | end;
    }

    /** Joins the runs that touch, and makes the longest the known one. */
    private long keepLongest(List<Long> runs) {
      Collections.sort(runs);
      runStart = 0;
      runEnd = 0;
      int start = 0;
      int end = -1;
      for (long run : runs) {
        start = (int) (run >> Integer.SIZE) > end ? (int) (run >> Integer.SIZE) : start;
        end = Math.max(end, (int) run);
        if (end - start > runEnd - runStart) {
          runStart = start;
          runEnd = end;
        }
      }
      return run(runStart, runEnd);
    }

    /** The classes are right already, so a search that does not finish is no failure. */
    void findInEachRow() {
      runEnd = runStart;
      Map<long[], List<long[]>> before = new TreeMap<>(Arrays::compare);
      targets.forEach((state, own) -> before.put(state, new ArrayList<>(own)));
      boolean small = states.size() <= SMALL;
      Vector stays = listed.chain().stays();
      for (int state = 0; state < states.size(); state++) {
        mark++;
        for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
          marks[moves.target()[move]] = mark;
        }
        boolean mayGainStay = model.equals(rules.model) && stays.size() > 0 && stays.isZero(state);
        marks[state] = mayGainStay ? 0 : mark;
        triesLeft = 4L * TRIES_PER_STATE + (small ? states.size() : 0);
        int known = found.size();
        boolean finished = search(state);
        if (!small && (!finished || found.size() - known > FEW)) {
          // So many faint moves would slow every solver down.
          targets.clear();
          targets.putAll(before);
          added = false;
          return;
        }
      }
    }

    private boolean search(int state) {
      source = states.valuation(state);
      listed.settings().monitor().progress("following rare outcomes", Double.NaN);
      return new RowReader(rules, source, 0).searchRareOutcomes(this);
    }

    @Override
    public boolean covers(long[] low, long[] high) {
      if (!whole) {
        return allBetween(low, high, this::isKnown);
      }
      int first = states.countBefore(low);
      int end = states.countBefore(high) + (states.indexOf(high) < 0 ? 0 : 1);
      for (int state = first; state < end; state++) {
        if (state >= runStart && state < runEnd) {
          state = runEnd - 1;
        } else if (marks[state] != mark && isBetween(low, states.valuation(state), high)) {
          return false;
        }
      }
      return true;
    }

    private static boolean isBetween(long[] low, long[] valuation, long[] high) {
      for (int cell = 0; cell < valuation.length; cell++) {
        if (valuation[cell] < low[cell] || valuation[cell] > high[cell]) {
          return false;
        }
      }
      return true;
    }

    private boolean isKnown(long[] valuation) {
      int state = states.indexOf(valuation);
      return state >= 0 && (marks[state] == mark || (state >= runStart && state < runEnd));
    }

    @Override
    public void found(long[] target) {
      int state = states.indexOf(target);
      if (isKnown(target) || (state < 0 && (whole || !model.allows(target)))) {
        return;
      }
      if (state >= 0) {
        marks[state] = mark;
        found.add(state);
      }
      List<long[]> own = targets.computeIfAbsent(source, any -> new ArrayList<>());
      if (state >= 0 || own.stream().noneMatch(other -> Arrays.equals(other, target))) {
        own.add(target);
      }
      added = true;
    }

    @Override
    public boolean proceeds() {
      return triesLeft-- > 0;
    }
  }

  private final class WithRareMoves implements Successors {
    private final Successors listed;

    WithRareMoves(Successors listed) {
      this.listed = listed;
    }

    @Override
    public boolean quickly(long[] valuation, RowBuffer row) {
      return !targets.containsKey(valuation) && listed.quickly(valuation, row);
    }

    @Override
    public void carefully(long[] valuation, RowBuffer row) {
      listed.carefully(valuation, row);
      for (long[] target : targetsOf(valuation)) {
        if (Arrays.equals(target, valuation)) {
          row.stay(Distribution.VANISHED);
        } else {
          row.add(target, Distribution.VANISHED);
        }
      }
    }

    @Override
    public boolean allows(long[] valuation) {
      return listed.allows(valuation);
    }

    @Override
    public boolean isAugmented() {
      return listed.isAugmented();
    }
  }
}
