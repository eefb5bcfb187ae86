package dev.mkv.model.derived;

import dev.mkv.chain.Explorer;
import dev.mkv.chain.Packing;
import dev.mkv.chain.RowEdits;
import dev.mkv.model.GuardedCommands;
import dev.mkv.model.Model;
import dev.mkv.model.ModelSuccessors;
import dev.mkv.model.Rewrites;
import dev.mkv.model.Spread;
import dev.mkv.model.Transitions;
import dev.mkv.model.Weights;
import dev.mkv.number.Real;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** A chain held inside a region: a move out of it stays put. No row outside is ever read. */
final class RestrictedModel extends RegionModel {
  RestrictedModel(Model base, Region region) {
    super(base, "restricted", region);
  }

  @Override
  public Transitions row(long[] digits, Function<long[], Transitions> rows) {
    Spread all = Weights.of(digits, rows.apply(digits), time());
    var row = new Weights();
    for (int k = 0; k < all.size(); k++) {
      long[] target = all.states().get(k);
      row.add(region.contains(target) ? target : digits, all.weights().get(k));
    }
    return row.rowOf(digits, time());
  }

  @Override
  public boolean mayLoop() {
    return true;
  }

  @Override
  public Real selfLoopRate(long[] digits) {
    Real rate = base.selfLoopRate(digits);
    Spread moves = base.listedRow(digits).moves();
    for (int k = 0; k < moves.size(); k++) {
      rate = region.contains(moves.states().get(k)) ? rate : rate.plus(moves.weights().get(k));
    }
    return rate;
  }

  /** The start of its base, if all of that lies inside. */
  @Override
  public Optional<Spread> start() {
    return base.start().filter(start -> start.states().stream().allMatch(region::contains));
  }

  /** What its own start reaches are surely states, however many more the base has. */
  @Override
  public boolean needsWhole(List<long[]> starts) {
    if (!listedWhole()) {
      return false;
    }
    Set<long[]> own = new TreeSet<>(Arrays::compare);
    start().ifPresent(start -> own.addAll(start.states()));
    return !own.containsAll(starts);
  }

  @Override
  protected Optional<GuardedCommands> rewrite(GuardedCommands commands) {
    return Rewrites.restricted(commands, region.condition(commands.state(), commands.span()));
  }

  @Override
  protected boolean keepsMoves() {
    return true;
  }

  @Override
  public Explorer explorer(double rows) {
    Region.Tests tests = region.tests(rows);
    Packing packing = space().packing();
    return base.explorer(rows)
        .rewritten(
            rules -> {
              Predicate<long[]> isState = rules::allows;
              Predicate<long[]> inside = tests.each().get();
              long[] target = new long[packing.cells()];
              return new ModelSuccessors(
                  this,
                  (digits, row) ->
                      rules.quickly(digits, row)
                          && RowEdits.confine(row, packing, target, isState, inside),
                  isState.and(inside));
            },
            tests.threadSafe());
  }
}
