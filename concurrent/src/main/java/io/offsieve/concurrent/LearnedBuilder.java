package io.offsieve.concurrent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.FilterFileException;
import io.offsieve.LearnedFilter;
import io.offsieve.LearnedSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.kind.learned.TrainingSet;
import io.offsieve.internal.registry.Specs;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;

/**
 * Takes all members and a sample of non-members, and builds a sealed {@link LearnedFilter}, or a fuse filter where
 * learning saves no space. Sample the queries that the filter will really get. At most 400,000 of them are used, and
 * any that are members are left out.
 *
 * <p>A builder is not thread-safe, and builds one filter.
 *
 * {@snippet :
 * try (LearnedBuilder builder = Filters.builder(LearnedSpec.of(0.01), OffHeap.memory())) {
 *     for (int i = 0; i < 5_000; i++) {
 *         builder.add("tracker-" + i + ".example");
 *         builder.addNonMember("shop" + i + ".test");
 *     }
 *     try (MembershipFilter blocked = builder.build()) {
 *         assert blocked.mightContain("tracker-7.example");
 *     }
 * }
 * }
 */
public final class LearnedBuilder implements AutoCloseable {
    private final Storage storage;
    private final TrainingSet trainingSet;
    private boolean closed;

    LearnedBuilder(LearnedSpec spec, Storage storage) {
        Opener.requireVacant(storage);
        this.storage = storage;
        this.trainingSet = new TrainingSet(
                Specs.request(spec),
                spec.worstCaseRate(),
                spec.memoryBudget(),
                Backend.of(storage).scratchDirectory());
    }

    /**
     * Adds a member.
     *
     * @param text the key as text
     * @throws IllegalStateException if the builder is closed
     */
    public void add(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        add(utf8, 0, utf8.length);
    }

    /**
     * Adds a member given as UTF-8.
     *
     * @param utf8 holds the text
     * @param offset the index of its first byte
     * @param length its length in bytes
     * @throws IllegalStateException if the builder is closed
     */
    public void add(byte[] utf8, int offset, int length) {
        FilterBuilder.requireOpen(closed);
        trainingSet.add(true, utf8, offset, length);
    }

    /**
     * Adds a sample non-member.
     *
     * @param text the key as text
     * @throws IllegalStateException if the builder is closed
     */
    public void addNonMember(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        addNonMember(utf8, 0, utf8.length);
    }

    /**
     * Adds a sample non-member given as UTF-8.
     *
     * @param utf8 holds the text
     * @param offset the index of its first byte
     * @param length its length in bytes
     * @throws IllegalStateException if the builder is closed
     */
    public void addNonMember(byte[] utf8, int offset, int length) {
        FilterBuilder.requireOpen(closed);
        trainingSet.add(false, utf8, offset, length);
    }

    /**
     * Builds the filter, which the caller closes, and closes this builder.
     *
     * @return the sealed filter
     * @throws IllegalStateException if the builder is closed
     * @throws FilterFileException if the storage has been taken meanwhile, or cannot be written
     */
    public MembershipFilter build() {
        FilterBuilder.requireOpen(closed);
        try {
            return Opener.READ_ONLY.create(trainingSet.build(), storage);
        } finally {
            close();
        }
    }

    /**
     * {@return a sentence that says whether learning saved space, with the sizes compared} Call it after
     * {@link #build()}.
     */
    public String verdict() {
        return trainingSet.verdict();
    }

    /** Frees the keys' memory and disk space. */
    @Override
    public void close() {
        closed = true;
        trainingSet.close();
    }
}
