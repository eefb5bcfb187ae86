package dev.mkv.library.simulation;

import dev.mkv.base.Words;
import dev.mkv.chain.Time;
import dev.mkv.check.Type;
import dev.mkv.model.HiddenMarkov;
import dev.mkv.model.Model;
import dev.mkv.number.Real;
import dev.mkv.simulation.Recording;
import dev.mkv.simulation.Seed;
import dev.mkv.value.Block;
import dev.mkv.value.Data;
import dev.mkv.value.Fields;
import dev.mkv.value.IntRange;
import dev.mkv.value.Lists;
import dev.mkv.value.Notation;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.List;

/** The answer to {@code simulate}, as a script reads and prints it. */
final class SimulatedPaths implements Data.Simulation {
  private static final int MOST_SHOWN = 40;

  private final Model model;
  private final Recording recording;
  private final boolean stops;
  private final PathValues observations;

  SimulatedPaths(Model model, Seed seed, Recording recording, boolean stops) {
    this.model = model;
    this.recording = recording;
    this.stops = stops;
    observations = new PathValues(model, seed, recording);
  }

  static Type type(Type.Chain chain) {
    Type emitted = chain.emitted();
    Type shown = emitted == null ? chain.state() : emitted;
    List<String> names = new ArrayList<>(List.of("states", "times", "paths"));
    Type path = new Type.ListOf(shown);
    List<Type> types =
        new ArrayList<>(List.of(path, new Type.ListOf(chain.clock()), new Type.ListOf(path)));
    if (emitted != null) {
      names.add("hidden");
      types.add(new Type.ListOf(chain.state()));
    }
    return new Type.Data(shown, new Type.Fields(names, types));
  }

  Data asData() {
    return Data.simulated(this, observations.distinct(), observations::paths, observations::counts);
  }

  @Override
  public Value field(String name) {
    return Value.of(
        switch (name) {
          case "states" -> observations.shown(0);
          case "hidden" -> observations.visited(0);
          case "times" -> times(recording.path(0));
          default -> Lists.lazy(recording.paths(), k -> Value.of(observations.shown(k)));
        });
  }

  private List<Value> times(Recording.Path path) {
    return isDiscrete()
        ? new IntRange(0, path.length() - 1L, 1)
        : Lists.lazy(path.length(), k -> Value.of(Real.within(path.time(k), 0)));
  }

  @Override
  public List<String> notes() {
    return observations.notes();
  }

  private boolean isDiscrete() {
    return model.time() == Time.DISCRETE;
  }

  @Override
  public String title() {
    long moves = recording.size() - recording.paths();
    String length = Words.count(moves, isDiscrete() ? "step" : "jump");
    return recording.paths() == 1
        ? "a simulated path of " + length
        : Words.count(recording.paths(), "simulated path") + " with " + length + " in all";
  }

  @Override
  public List<Block> report() {
    List<Block> blocks = new ArrayList<>(List.of(new Block.Remark(title() + ending())));
    if (recording.paths() > 1) {
      blocks.add(
          new Block.Table(
              List.of("run", isDiscrete() ? "steps" : "jumps", "path"),
              Lists.lazy(recording.paths(), this::summary),
              "path"));
    } else if (isDiscrete() && !HiddenMarkov.emits(model) && model.space().packing().cells() == 1) {
      blocks.add(new Block.Remark(Notation.of(field("states"), MOST_SHOWN)));
    } else {
      List<String> header =
          new ArrayList<>(List.of(isDiscrete() ? "step" : "time", model.space().heading()));
      List<List<Value>> columns =
          new ArrayList<>(List.of(field("times").items(), observations.visited(0)));
      if (HiddenMarkov.emits(model)) {
        header.add("shows");
        columns.add(observations.shown(0));
      }
      List<List<Value>> rows =
          Lists.lazy(columns.get(0).size(), k -> Lists.mapped(columns, column -> column.get(k)));
      blocks.add(new Block.Table(header, rows, "state"));
    }
    return blocks;
  }

  private String ending() {
    if (!stops) {
      return "";
    }
    return recording.paths() == 1
        ? recording.stopped() == 1 ? ", which `until` ended" : ", which never met its `until`"
        : ", of which `until` ended " + Words.grouped(recording.stopped());
  }

  private List<Value> summary(int k) {
    Recording.Path path = recording.path(k);
    return List.of(
        Value.of(path.run()), Value.of(path.length() - 1L), Value.of(observations.shown(k)));
  }

  @Override
  public Value data() {
    List<String> names = new ArrayList<>(List.of("states"));
    if (!isDiscrete()) {
      names.add("times");
    }
    if (HiddenMarkov.emits(model)) {
      names.add("hidden");
    }
    if (recording.paths() > 1) {
      names.add("paths");
    }
    return new Fields(names, Lists.mapped(names, this::field));
  }
}
