package dev.mkv.engine.family;

import dev.mkv.base.Failure;
import dev.mkv.base.LruCache;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.model.rules.FamilyInputs;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The compiled forms of one thing, each for the members that agree on its fixed inputs. New forms
 * are rationed, so that little is lost where no two members agree.
 */
final class Versions<T> {
  private static final int MAX_KEPT = 128;
  private static final double SHARE_OF_MEMORY = 0.1;
  private static final double BYTES_OF_EACH = 2e6;

  /** A form may be compiled for each this many members that found one, or that found none. */
  private static final int HITS_PER_FORM = 2;

  private static final int MISSES_PER_FORM = 16;

  private record Version<T>(FamilyInputs inputs, T form) {}

  private final List<Variable> variables;
  private final LruCache<Version<T>> versions = new LruCache<>(MAX_KEPT, SHARE_OF_MEMORY);
  private long hits;
  private long misses;
  private long made;
  private boolean unsuitable;

  Versions(List<Variable> variables) {
    this.variables = variables;
  }

  List<Variable> variables() {
    return variables;
  }

  /** The form for a member, or null. After one failure to compile, no more forms are made. */
  @Nullable T find(Env member, Function<FamilyInputs, T> compile) {
    Version<T> version = versions.find(kept -> kept.inputs.admits(member));
    if (version != null) {
      hits++;
      return version.form;
    }
    misses++;
    if (unsuitable || made > 1 + hits / HITS_PER_FORM + misses / MISSES_PER_FORM) {
      return null;
    }
    made++;
    try {
      var inputs = new FamilyInputs(variables, member);
      T form = compile.apply(inputs);
      versions.add(new Version<>(inputs, form), BYTES_OF_EACH);
      return form;
    } catch (ScriptError | Failure leftToOtherEngines) {
      unsuitable = true;
      return null;
    }
  }
}
