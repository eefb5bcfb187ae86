package dev.mkv.numeric.solve;

/** Lets tests in other packages choose the method, which users cannot. */
public final class Forced {
  private Forced() {}

  /** Plans that never allow elimination of a component. */
  public static PlanCache iteration() {
    return new PlanCache(new EliminationBudget(false, false));
  }

  /** Plans that allow it only once iteration has stalled. */
  public static PlanCache iterationFirst() {
    return new PlanCache(new EliminationBudget(false, true));
  }
}
