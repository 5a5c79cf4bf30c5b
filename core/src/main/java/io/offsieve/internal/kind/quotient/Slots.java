package io.offsieve.internal.kind.quotient;

import io.offsieve.internal.filter.Versions;
import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Words;

/**
 * Reads the slots of a rank-and-select quotient filter (Pandey et al., 2017).
 *
 * <pre>
 * block of 64 slots: | occupied | run end | counter | 64 remainders of r bits |
 * </pre>
 *
 * The entries of one quotient form a run, in no order, and runs lie in order of quotient, none before its home slot.
 * A block's spill is the number of its first slots that runs of earlier blocks take. Slots flagged as counters
 * follow an entry and count its repeats; see {@link RepeatCounters}.
 *
 * <p>Readers may see a half-made change, and learn it afterwards. So no content leads out of bounds or into a loop.
 */
final class Slots {
    static final int OCCUPIED = 0;
    static final int RUN_END = 8;
    static final int COUNTER = 16;
    static final int REMAINDERS = 24;
    // As many digits as a long has at the narrowest remainder.
    private static final int MAX_COUNTERS = Long.SIZE / QuotientLayout.MIN_REMAINDER_BITS;
    static final int MAX_SPILL = 0xFFFF;

    final Words words;
    final int width;
    final long maxValue;
    final long end;
    final int blockBytes;
    final Versions versions;
    final RepeatCounters repeats;
    private final long blocksAt;
    private final long spillsAt;

    Slots(Words words, QuotientLayout layout) {
        this.words = words;
        this.width = layout.remainderBits();
        this.maxValue = Bits.low(width);
        this.end = layout.blocks() * Long.SIZE;
        this.blockBytes = layout.blockBytes();
        this.blocksAt = layout.blocksAt();
        this.spillsAt = layout.spillsAt();
        this.versions = layout.versions();
        this.repeats = RepeatCounters.of(this, layout);
    }

    long blockAt(long slot) {
        return blocksAt + (slot >>> 6) * blockBytes;
    }

    long spillAt(long slot) {
        return spillsAt + (slot >>> 6) * Short.BYTES;
    }

    /** The remainder's place, in bits from the body's start. */
    long valueAt(long slot) {
        return (blockAt(slot) + REMAINDERS) * Byte.SIZE + (slot & 63) * width;
    }

    boolean flag(int plane, long slot) {
        return ((words.get(blockAt(slot) + plane) >>> slot) & 1) != 0;
    }

    long value(long slot) {
        long bit = valueAt(slot);
        return (words.get(bit >>> 3) >>> (bit & 7)) & maxValue;
    }

    /**
     * Returns the slot after the runs of all quotients up to this one. If they end before its home slot, the result is
     * at most the quotient.
     */
    long endOfRuns(long quotient) {
        long from = (quotient & -64) + (words.get(spillAt(quotient)) & MAX_SPILL);
        int runs = Long.bitCount(words.get(blockAt(quotient) + OCCUPIED) << ~quotient);
        if (runs == 0) {
            return Math.min(from, end);
        }
        for (; from < end; from = (from | 63) + 1) {
            long ends = words.get(blockAt(from) + RUN_END) >>> from;
            int count = Long.bitCount(ends);
            if (runs <= count) {
                return from + Bits.select(ends, runs - 1) + 1;
            }
            runs -= count;
        }
        return end;
    }

    boolean startsRun(long quotient, long slot) {
        return slot <= quotient || flag(RUN_END, slot - 1);
    }

    /** Returns the slot of a fingerprint's entry, or -1. */
    long find(long fingerprint) {
        long quotient = fingerprint >>> width;
        if (!flag(OCCUPIED, quotient)) {
            return -1;
        }
        for (long slot = Math.max(quotient, endOfRuns(quotient) - 1); ; slot--) {
            if (value(slot) == (fingerprint & maxValue) && !flag(COUNTER, slot)) {
                return slot;
            }
            if (startsRun(quotient, slot)) {
                return -1;
            }
        }
    }

    /** The entry's last counter, or the entry itself if it has none. */
    long lastSlot(long entry) {
        long last = entry;
        while (last - entry < MAX_COUNTERS && last + 1 < end && flag(COUNTER, last + 1)) {
            last++;
        }
        return last;
    }

    long count(long fingerprint) {
        long entry = find(fingerprint);
        return entry < 0 ? 0 : repeats.count(entry);
    }

    long touch(long fingerprint) {
        long quotient = fingerprint >>> width;
        return words.get(spillAt(quotient)) + words.get(blockAt(quotient)) + words.get(valueAt(quotient) >>> 3);
    }

    interface Visitor {
        void visit(long fingerprint, long count, long slots);
    }

    /** Returns the number of quotients that have a run, in every n-th block. */
    long occupiedQuotients(long blockStride) {
        long occupied = 0;
        for (long first = 0; first < end; first += blockStride * Long.SIZE) {
            occupied += Long.bitCount(words.get(blockAt(first) + OCCUPIED));
        }
        return occupied;
    }

    void forEach(Visitor visitor) {
        forEach(1, visitor);
    }

    /** Visits the entries of the quotients of every n-th block. */
    void forEach(long blockStride, Visitor visitor) {
        for (long first = 0; first < end; first += blockStride * Long.SIZE) {
            long slot = first == 0 ? 0 : endOfRuns(first - 1);
            for (long rest = words.get(blockAt(first) + OCCUPIED); rest != 0; rest &= rest - 1) {
                long quotient = first + Long.numberOfTrailingZeros(rest);
                slot = Math.max(slot, quotient);
                for (long runEnd = endOfRuns(quotient), next; slot < runEnd; slot = next) {
                    next = lastSlot(slot) + 1;
                    visitor.visit(quotient << width | value(slot), repeats.count(slot), next - slot);
                }
            }
        }
    }
}
