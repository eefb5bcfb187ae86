package dev.mkv.query;

import dev.mkv.lang.value.Value;
import dev.mkv.numeric.infinite.RecurrenceClass;
import java.util.List;
import java.util.OptionalInt;

/** A communicating class with infinitely many states, which are given by a description. */
public record InfiniteClass(
    @Override Value states,
    @Override RecurrenceClass kind,
    @Override OptionalInt period,
    @Override List<Value> cyclicSets)
    implements ChainStructure.CommunicatingClass {}
