package dev.mkv.model.derived;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Value;
import dev.mkv.model.DerivedModel;
import dev.mkv.model.Model;
import dev.mkv.numeric.chain.TimeKind;
import java.util.List;
import java.util.Map;

/** A derived chain with states of its own, whose queries see only {@code state}. */
abstract class RestatedModel extends DerivedModel {
  private final TimeKind time;
  private final StateSpace space;
  private final Term state;

  RestatedModel(Model base, String title, StateSpace space, Term state) {
    super(base, title);
    this.time = base.time();
    this.space = space;
    this.state = state;
  }

  /** A chain with one state variable, which ranges over {@code values}. */
  RestatedModel(Model base, String title, Variable state, List<Value> values) {
    this(base, title, new StateSpace(List.of(state), List.of(values)), state.read());
  }

  @Override
  public final TimeKind time() {
    return time;
  }

  @Override
  public final StateSpace space() {
    return space;
  }

  @Override
  public final Term meaning(String name) {
    return state;
  }

  @Override
  public final Env env() {
    return new Env(Map.of());
  }
}
