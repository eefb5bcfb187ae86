package dev.mkv.model;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Value;
import java.util.List;
import java.util.Map;

/** A chain whose states are a plain list, and whose queries see only {@code state}. */
public abstract class EnumeratedModel extends Model {
  private final String title;
  private final StateSpace space;

  public EnumeratedModel(Workspace workspace, String title, Type state, List<Value> states) {
    super(workspace);
    this.title = title;
    this.space = new StateSpace(List.of(new Variable("state", state)), List.of(states));
  }

  @Override
  public final String title() {
    return title;
  }

  @Override
  public final StateSpace space() {
    return space;
  }

  @Override
  public final Term meaning(String name) {
    if (!name.equals("state")) {
      throw lacks(name);
    }
    return space.variables().get(0).read();
  }

  @Override
  public final Env env() {
    return new Env(Map.of());
  }
}
