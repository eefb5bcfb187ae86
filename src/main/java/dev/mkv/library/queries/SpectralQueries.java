package dev.mkv.library.queries;

import static dev.mkv.library.call.Builtin.query;

import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Examples;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.analysis.Spectrum;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Question;
import java.util.List;

/** Queries about eigenvalues, and how fast a chain forgets its start. */
public final class SpectralQueries {
  private SpectralQueries() {}

  public static List<Builtin> all() {
    return List.of(
        query("spectrum")
            .with(Trait.HAS_KINKS)
            .help(
                "A table of the eigenvalues by falling modulus, or in continuous time real part:"
                    + " `re`, `im` and `modulus`. The eigenvectors `left` and `right` are read by"
                    + " state, and have their imaginary parts in `left_im` and `right_im`.")
            .example(Examples.WEATHER + "spectrum")
            .typed(
                site -> SpectrumTable.type(site.chain()),
                call -> Value.of(new SpectrumTable(call.model(), spectrum(call)))),
        query("slem")
            .with(Trait.GIVES_PROBABILITY, Trait.HAS_KINKS)
            .help(
                "The second largest modulus of an eigenvalue of a discrete chain. It is 1 if the"
                    + " chain has a period or several closed classes.")
            .example(Examples.WEATHER + "slem")
            .typed(SpectralQueries::slemType, call -> Value.of(spectrum(call).secondModulus())),
        query("mixing", Signature.Parameter.of("eps", Type.REAL))
            .clauses(Invocation.FROM)
            .with(Trait.HAS_KINKS)
            .help(
                "The first time at which the total variation distance from stationary is at most"
                    + " `eps`. Without `from` it is that of the worst start. The chain must be"
                    + " ergodic.")
            .example(Examples.WEATHER + "mixing(0.01)")
            .typed(site -> site.chain().clock(), SpectralQueries::mixing));
  }

  private static Type slemType(CallSite site) {
    if (site.chain().time() == TimeKind.CONTINUOUS) {
      throw site.error(
          "of",
          "a continuous chain has no `slem`, since its eigenvalues are rates",
          "its spectral gap is `-spectrum[1].re`");
    }
    return Type.REAL;
  }

  private static Spectrum spectrum(Invocation call) {
    return call.everyRow().spectrum();
  }

  private static Value mixing(Invocation call) {
    Real level = call.real("eps");
    if (!(level.hasSign() && level.signum() > 0) || level.lower() > 1) {
      throw call.error(
          "eps",
          "a distance to mix to must be above 0 and at most 1, and this is " + Notation.of(level),
          "the usual choice is `mixing(0.25)`");
    }
    Real time = call.ask(new Question.Mixing(call.model(), call.start(), level));
    return call.model().time() == TimeKind.DISCRETE
            && time instanceof Rational steps
            && steps.numerator().bitLength() < Long.SIZE
        ? Value.of(steps.numerator().longValue())
        : Value.of(time);
  }
}
