package io.offsieve.concurrent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.LearnedFilter;
import io.offsieve.LearnedSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.kind.learned.TrainingSet;
import io.offsieve.internal.registry.Specs;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;

/**
 * Takes all members and a sample of non-members, and builds a sealed {@link LearnedFilter}, or a fuse filter where
 * learning does not pay. Sample the queries that the filter will really get; at most 400,000 are used, and members
 * among them are left out. One thread uses a builder, once.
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

    /** Adds a member. */
    public void add(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        add(utf8, 0, utf8.length);
    }

    /** Adds a member given as UTF-8. */
    public void add(byte[] utf8, int offset, int length) {
        FilterBuilder.requireOpen(closed);
        trainingSet.add(true, utf8, offset, length);
    }

    /** Adds a sample non-member. */
    public void addNonMember(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        addNonMember(utf8, 0, utf8.length);
    }

    /** Adds a sample non-member given as UTF-8. */
    public void addNonMember(byte[] utf8, int offset, int length) {
        FilterBuilder.requireOpen(closed);
        trainingSet.add(false, utf8, offset, length);
    }

    /** Builds the filter, which the caller closes, and closes this builder. */
    public MembershipFilter build() {
        FilterBuilder.requireOpen(closed);
        try {
            return Opener.READ_ONLY.create(trainingSet.build(), storage);
        } finally {
            close();
        }
    }

    /** Returns, after {@link #build()}, a sentence on whether learning paid, with the sizes compared. */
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
