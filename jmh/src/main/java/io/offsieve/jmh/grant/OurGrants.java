package io.offsieve.jmh.grant;

import io.offsieve.Deduplicator;
import io.offsieve.FrequencyCap;
import io.offsieve.MembershipFilter;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Ours;

/** Offsieve's deduplicator and cap as contestants. */
public final class OurGrants {
    private OurGrants() {}

    public static final class Dedupe extends Ours.Any {
        private final Deduplicator filter;

        public Dedupe(Deduplicator filter) {
            this.filter = filter;
        }

        @Override
        public boolean batchesStrings() {
            return false;
        }

        @Override
        public MembershipFilter filter() {
            return filter;
        }

        @Override
        public void add(long key) {
            filter.addIfAbsent(key);
        }

        @Override
        public void addAll(long[] keys, int from, int to) {
            for (int at = from; at < to; at += BATCH) {
                filter.addAllIfAbsent(keys, at, Math.min(BATCH, to - at), HITS.get());
            }
        }
    }

    public static final class Cap extends Ours.Any {
        public static final int LIMIT = 3;

        private final FrequencyCap filter;

        public Cap(FrequencyCap filter) {
            this.filter = filter;
        }

        @Override
        public MembershipFilter filter() {
            return filter;
        }

        @Override
        public boolean supports(Operation operation) {
            return operation != Operation.BATCH_ADD && super.supports(operation);
        }

        @Override
        public void add(long key) {
            filter.tryIncrement(key, LIMIT);
        }
    }
}
