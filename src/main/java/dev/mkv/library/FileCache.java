package dev.mkv.library;

import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.FilesRead;
import dev.mkv.library.call.Invocation;
import java.lang.ref.WeakReference;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * The results of calls that read files, so that a re-evaluation reads no file again. Thread-safe.
 */
final class FileCache {
  /** A call with its arguments and result. It is dropped once nothing can make the call again. */
  private record CachedCall(WeakReference<Span> call, Map<String, Value> arguments, Value result) {}

  final FilesRead files = new FilesRead();

  private final Deque<CachedCall> newestFirst = new ConcurrentLinkedDeque<>();

  void keep(Span call, Map<String, Value> arguments, Value result) {
    for (Iterator<CachedCall> all = newestFirst.iterator(); all.hasNext(); ) {
      CachedCall old = all.next();
      if (old.call.refersTo(null) || (old.call.refersTo(call) && old.arguments.equals(arguments))) {
        all.remove();
      }
    }
    newestFirst.addFirst(new CachedCall(new WeakReference<>(call), arguments, result));
  }

  /** What this call gave before with the same arguments, or null. */
  @Nullable Value find(Invocation call) {
    for (CachedCall cached : newestFirst) {
      if (cached.call.refersTo(call.term().span())
          && cached.arguments.entrySet().stream()
              .allMatch(given -> call.value(given.getKey()).equals(given.getValue()))) {
        return cached.result;
      }
    }
    return null;
  }
}
