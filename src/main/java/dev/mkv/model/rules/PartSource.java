package dev.mkv.model.rules;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.value.Value;
import java.util.Map;

/** A chain that can be a part of another, since it has a declaration to read again. */
public interface PartSource {
  ChainDefinition definition();

  /** The values of the names around its declaration. */
  Env script();

  /** The parameters that were set, by name. The others follow their defaults. */
  Map<String, Value> given();
}
