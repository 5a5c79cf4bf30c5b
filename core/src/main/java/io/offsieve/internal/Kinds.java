package io.offsieve.internal;

import io.offsieve.BloomFilter;
import io.offsieve.CountingBloomFilter;
import io.offsieve.CuckooFilter;
import io.offsieve.Deduplicator;
import io.offsieve.FilterKind;
import io.offsieve.FrequencyCap;
import io.offsieve.LearnedFilter;
import io.offsieve.MembershipFilter;
import io.offsieve.QuotientFilter;
import io.offsieve.ScalableBloomFilter;
import io.offsieve.bloom.BloomLayout;
import io.offsieve.bloom.CountingLayout;
import io.offsieve.cuckoo.CuckooLayout;
import io.offsieve.fuse.FuseLayout;
import io.offsieve.learned.LearnedLayout;
import io.offsieve.quotient.QuotientLayout;
import io.offsieve.scalable.ScalableLayout;
import io.offsieve.window.GrantLayout;

/** The one place that knows which layout and which interface belong to which kind. */
final class Kinds {
    private Kinds() {}

    static Class<? extends MembershipFilter> type(FilterKind kind) {
        return switch (kind) {
            case BLOOM -> BloomFilter.class;
            case COUNTING -> CountingBloomFilter.class;
            case SCALABLE -> ScalableBloomFilter.class;
            case CUCKOO -> CuckooFilter.class;
            case QUOTIENT -> QuotientFilter.class;
            case FUSE -> MembershipFilter.class;
            case LEARNED -> LearnedFilter.class;
            case DEDUPE -> Deduplicator.class;
            case CAP -> FrequencyCap.class;
        };
    }

    static Layout plan(Request request) {
        return switch (request.kind()) {
            case BLOOM -> BloomLayout.plan(request, BloomLayout.BITS);
            case COUNTING -> CountingLayout.plan(request);
            case SCALABLE -> ScalableLayout.plan(request);
            case CUCKOO -> CuckooLayout.plan(request);
            case QUOTIENT -> QuotientLayout.plan(request);
            case FUSE -> FuseLayout.plan(request);
            case LEARNED ->
                throw new IllegalArgumentException("a learned filter's size depends on its keys, so it has no plan");
            case DEDUPE, CAP -> GrantLayout.plan(request);
        };
    }

    static Layout layout(Request request, int version, long[] fields) {
        return switch (request.kind()) {
            case BLOOM -> BloomLayout.of(fields);
            case COUNTING -> new CountingLayout(BloomLayout.of(fields), version);
            case SCALABLE -> new ScalableLayout(BloomLayout.of(fields));
            case CUCKOO -> CuckooLayout.of(fields, version);
            case QUOTIENT -> QuotientLayout.of(fields, version);
            case FUSE -> FuseLayout.of(fields);
            case LEARNED -> LearnedLayout.of(fields);
            case DEDUPE, CAP -> GrantLayout.of(request, fields);
        };
    }
}
