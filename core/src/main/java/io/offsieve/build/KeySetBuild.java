package io.offsieve.build;

import io.offsieve.FilterKind;
import io.offsieve.bloom.BloomLayout;
import io.offsieve.bloom.BloomTable;
import io.offsieve.fuse.FuseLayout;
import io.offsieve.internal.Access;
import io.offsieve.internal.Draft;
import io.offsieve.internal.Header;
import io.offsieve.internal.Mix;
import io.offsieve.internal.Request;
import io.offsieve.internal.Words;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** Collects keys of unknown number, and drafts a sealed fuse or Bloom filter of the distinct ones. */
public final class KeySetBuild implements AutoCloseable {
    private final Request request;
    private final long salt;
    private final PageStore store;
    private final HashBins bins;

    public KeySetBuild(Request request, long memoryBudget, Path scratch) {
        this.request = request;
        this.salt = Mix.next(request.seed());
        this.store = new PageStore(memoryBudget, scratch);
        this.bins = new HashBins(store);
    }

    public void add(long key) {
        bins.add(Mix.hash(key, salt));
    }

    public Draft draft() {

        long keys = bins.removeRepeats();
        Request sized = request.resized(request.kind(), keys, request.rate());
        if (request.kind() == FilterKind.BLOOM) {
            BloomLayout layout = BloomLayout.plan(
                    request.resized(FilterKind.BLOOM, Math.max(1, keys), request.rate()), BloomLayout.BITS);
            return new Draft(Header.of(sized, layout).sealedWith(layout.bodyBytes()), body -> fillBloom(layout, body));
        }
        FuseLayout layout = Peeler.layout(bins, FuseLayout.width(sized.tableRate()));
        return new Draft(Header.of(sized, layout), body -> Peeler.fill(bins, layout, body));
    }

    /** A bin's keys fall into one stretch of the table, which keeps the work within the cache. */
    private void fillBloom(BloomLayout layout, MemorySegment body) {
        BloomTable table = new BloomTable(new Words(body, Access.SHARED), layout);
        Workers.run(HashBins.BINS, Long.BYTES * bins.size(0, 1), () -> bin -> {
            long[] hashes = new long[Math.toIntExact(bins.size(bin, bin + 1))];
            bins.read(bin, bin + 1, hashes);
            for (long hash : hashes) {
                table.add(hash);
            }
        });
    }

    @Override
    public void close() {
        store.close();
    }
}
