package dev.mkv.base;

import java.util.Locale;

/** Refuses work that cannot fit in the heap before it starts. */
public final class MemoryLimit {
  private static final double USABLE_SHARE = 0.85;

  private MemoryLimit() {}

  /** The most that one computation should plan to use, in bytes. */
  public static double limit() {
    return USABLE_SHARE * Runtime.getRuntime().maxMemory();
  }

  /** Fails unless {@code bytes} fit. {@code what} is the subject of "… needs about 3 GB". */
  public static void require(double bytes, String what, String remedy) {
    if (bytes > limit()) {
      // What grows as it is built is stopped just past the limit, and its full size is not known.
      String need =
          bytes < 1.05 * limit()
              ? "more than the " + size(limit()) + " of memory that there is"
              : "about " + size(bytes) + " of memory, and there is " + size(limit());
      throw new Failure(what + " needs " + need, remedy);
    }
  }

  private static String size(double bytes) {
    return bytes < 1e9
        ? String.format(Locale.ROOT, "%.0f MB", bytes / 1e6)
        : String.format(Locale.ROOT, bytes < 1e15 ? "%,.1f GB" : "%.1e GB", bytes / 1e9);
  }
}
