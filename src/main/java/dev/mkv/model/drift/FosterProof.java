package dev.mkv.model.drift;

import dev.mkv.lang.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The outcome of Foster's criterion for one function of one chain. */
public interface FosterProof {
  /**
   * Whether the function is bounded below, has a finite drift everywhere, and a drift of at most
   * some -ε outside a finite set.
   */
  boolean proved();

  /** A line that says why. */
  String reason();

  /**
   * What to show in place of the exceptions, such as "infinitely many", or null if they can be
   * listed.
   */
  @Nullable String unlistedExceptions();

  /** The states where the drift is not negative. One that is 0 within its bound counts. */
  List<Value> exceptions();
}
