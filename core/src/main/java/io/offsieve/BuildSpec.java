package io.offsieve;

import io.offsieve.internal.format.Request;
import io.offsieve.internal.memory.Limits;
import java.util.List;
import java.util.Map;

/**
 * Describes a sealed filter that is built from all its keys at once, and so needs no key count. It is immutable and
 * thread-safe. {@link MembershipFilter} has an example.
 */
public final class BuildSpec extends FilterSpec<BuildSpec, MembershipFilter> {
    static final long DEFAULT_MEMORY_BUDGET = 128L << 20;

    private final long memoryBudget;

    private BuildSpec(Request request, long memoryBudget) {
        super(request, MembershipFilter.class);
        this.memoryBudget = memoryBudget;
    }

    /**
     * Describes a binary fuse filter, the smallest kind. Its rate is the power of two at or below the one asked
     * for, give or take 1%, so that 0.39% means 8 bits.
     *
     * @param falsePositiveRate the highest acceptable false-positive rate, from 1e-15 to below 1
     * @return the spec
     * @throws IllegalArgumentException if a value is out of range, or no filter can meet it
     */
    public static BuildSpec fuse(double falsePositiveRate) {
        return new BuildSpec(Request.of(FilterKind.FUSE, 1, falsePositiveRate), DEFAULT_MEMORY_BUDGET);
    }

    /**
     * Describes a Bloom filter sized to its keys: larger than a fuse filter, and faster to query.
     *
     * @param falsePositiveRate the highest acceptable false-positive rate, from 1e-15 to below 1
     * @return the spec
     * @throws IllegalArgumentException if a value is out of range, or no filter can meet it
     */
    public static BuildSpec bloom(double falsePositiveRate) {
        return new BuildSpec(Request.of(FilterKind.BLOOM, 1, falsePositiveRate), DEFAULT_MEMORY_BUDGET);
    }

    /**
     * {@return this spec with another limit on the memory that holds keys during the build} Further keys spill to disk.
     * The default is 128 MiB.
     *
     * @param bytes the most bytes of keys to hold in memory
     * @throws IllegalArgumentException if {@code bytes} is negative
     */
    public BuildSpec withMemoryBudget(long bytes) {
        return new BuildSpec(request(), requireMemoryBudget(bytes));
    }

    static long requireMemoryBudget(long bytes) {
        return Limits.require("memory budget", bytes, 0, Long.MAX_VALUE);
    }

    /** {@return the bytes of keys that a build holds before it spills} */
    public long memoryBudget() {
        return memoryBudget;
    }

    @Override
    List<Map.Entry<String, Object>> otherSettings() {
        return List.of(Map.entry("memoryBudget", memoryBudget));
    }

    @Override
    BuildSpec with(Request changed) {
        return new BuildSpec(changed, memoryBudget);
    }
}
