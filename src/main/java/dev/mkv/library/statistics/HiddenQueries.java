package dev.mkv.library.statistics;

import dev.mkv.fit.model.DecodedData;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.value.Observations;
import dev.mkv.library.call.Builtin;

/** Questions about data under a chain whose states are hidden. */
public final class HiddenQueries {
  private HiddenQueries() {}

  public static Builtin decode() {
    return Builtin.query("decode", Signature.Parameter.any("data"))
        .help(
            "The states behind some data, in a chain with an `emit` line. `.path` is the likeliest"
                + " sequence, with a state for each observation, and `.paths` is the same cut where"
                + " the data's paths are. `.posterior[t]` is the law of the state at observation t,"
                + " given its whole path.")
        .example(
            """
            chain Casino {
              states fair, loaded
              matrix [[0.9, 0.1], [0.1, 0.9]]
              emit bernoulli(if state == fair then 0.5 else 0.95)
            }
            decode(path([0, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1]))\
            """)
        .typed(
            HiddenQueries::type,
            call -> new DecodedData(call.model(), (Observations) call.value("data")).possible());
  }

  private static Type type(CallSite site) {
    if (site.chain().emitted() == null) {
      throw site.error(
          "of",
          "this chain has no `emit` line, so its states are not hidden",
          "add one, such as `emit poisson(m)`, or ask `of` another chain");
    }
    requireEmitted(site, site.chain());
    return DecodedData.type(site.chain().state());
  }

  static Type loglikType(CallSite site) {
    if (site.has("exactly")) {
      throw site.error(
          "exactly", "no entry into a hidden state is seen as it happens", "remove it");
    }
    requireEmitted(site, site.chain());
    return Type.REAL;
  }

  /** Refuses data of a type that a hidden chain does not show. */
  static void requireEmitted(CallSite site, Type.Chain chain) {
    if (!(site.type("data") instanceof Type.Data data)) {
      throw site.wrong("data", "data, such as `path([...])` or `paths(\"file.csv\")`");
    }
    Type emitted = chain.emitted();
    Type seen = data.state();
    if (emitted != null
        && seen != Type.LABEL
        && !Types.fits(seen, emitted)
        && !Types.fits(emitted, seen)) {
      throw site.error(
          "data",
          "an observation here is "
              + Types.describe(seen)
              + ", and what the chain emits is "
              + Types.describe(emitted),
          "give what the hidden states showed, and not the states themselves");
    }
  }
}
