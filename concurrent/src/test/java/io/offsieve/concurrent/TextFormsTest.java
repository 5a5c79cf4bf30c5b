package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.BloomShards;
import io.offsieve.BloomSpec;
import io.offsieve.BuildSpec;
import io.offsieve.CountingBloomFilter;
import io.offsieve.CountingSpec;
import io.offsieve.CuckooFilter;
import io.offsieve.CuckooSpec;
import io.offsieve.KeyRecipe;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.QuotientFilter;
import io.offsieve.QuotientSpec;
import io.offsieve.RemovableFilter;
import io.offsieve.internal.filter.Kind;
import io.offsieve.internal.registry.Kinds;
import io.offsieve.offheap.OffHeap;
import io.offsieve.testing.InMemory;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every call that takes a key as a number also takes it as text, which goes through the filter's recipe. */
class TextFormsTest {
    private static final KeyRecipe RECIPE = KeyRecipe.TEXT.lowerCased();
    private static final long KEY = Keys.utf8("a");
    private static final Map<Class<?>, Class<?>> TEXT_FORMS =
            Map.of(long.class, String.class, long[].class, String[].class, LongStream.class, Stream.class);

    /** A key is a call's first parameter, or follows the spec of a build. */
    @Test
    void everyCallThatTakesAKeyHasATextForm() {
        List<Method> takingKeys = Stream.concat(
                        Kinds.all().stream().<Class<?>>map(Kind::type),
                        Stream.of(
                                ReloadingFilter.class,
                                FilterBuilder.class,
                                SetIndexBuilder.class,
                                BloomShards.class,
                                Filters.class))
                .flatMap(type -> Stream.of(type.getMethods()))
                .filter(method -> method.getDeclaringClass() != Object.class && keyIndex(method) >= 0)
                // These take a hash and a capacity.
                .filter(method -> !List.of("shardOf", "putHash", "mightContainHash", "growTo")
                        .contains(method.getName()))
                .distinct()
                .toList();
        assertThat(takingKeys).hasSizeGreaterThan(15);
        assertThat(takingKeys).filteredOn(method -> !hasTextForm(method)).isEmpty();
    }

    private static int keyIndex(Method method) {
        Class<?>[] types = method.getParameterTypes();
        int index = types.length > 0 && types[0] == BuildSpec.class ? 1 : 0;
        return index < types.length && TEXT_FORMS.containsKey(types[index]) ? index : -1;
    }

    private static boolean hasTextForm(Method method) {
        Class<?>[] types = method.getParameterTypes();
        int index = keyIndex(method);
        types[index] = TEXT_FORMS.get(types[index]);
        try {
            return method.getDeclaringClass().getMethod(method.getName(), types).getReturnType()
                    == method.getReturnType();
        } catch (NoSuchMethodException missing) {
            return false;
        }
    }

    @Test
    void countsAndRemovesFollowTheRecipe() {
        CuckooFilter cuckoo = InMemory.create(CuckooSpec.of(1000, 1e-6).withRecipe(RECIPE));
        QuotientFilter quotient = InMemory.create(QuotientSpec.of(1000, 1e-6).withRecipe(RECIPE));
        CountingBloomFilter counting =
                InMemory.create(CountingSpec.of(1000, 1e-6).withRecipe(RECIPE));
        assertThat(cuckoo.tryAdd("A") && quotient.tryAdd("A")).isTrue();
        counting.add(KEY);
        assertThat(quotient.count("A")).isOne();
        assertThat(counting.estimateCount("A")).isOne();
        String[] texts = IntStream.range(0, 700).mapToObj(i -> "Key" + i).toArray(String[]::new);
        for (RemovableFilter filter : List.of(cuckoo, quotient, counting)) {
            filter.addAll(texts, 0, 600);
            assertThat(filter.removeAll(texts, 10, 690)).isEqualTo(590);
            assertThat(filter.select(texts, 0, 700, new int[700])).isEqualTo(10);
            assertThat(filter.mightContain(KEY)).isTrue();
        }
    }

    @Test
    void buildsFollowTheRecipe() {
        try (MembershipFilter built =
                Filters.build(BuildSpec.fuse(1e-6).withRecipe(RECIPE), new String[] {"A"}, OffHeap.memory())) {
            assertThat(built.mightContain(KEY)).isTrue();
        }
        Function<BloomShards, Iterator<byte[]>> fill = shards -> {
            long[] hashes = new long[shards.hashesPerKey()];
            shards.hash("A", hashes);
            ByteBuffer block = ByteBuffer.allocate(Long.BYTES * hashes.length);
            block.asLongBuffer().put(hashes);
            return List.of(shards.fill(0, List.of(block.array()).iterator())).iterator();
        };
        try (MembershipFilter built =
                Filters.buildSharded(BloomSpec.of(10, 1e-6).withRecipe(RECIPE), 1, fill, OffHeap.memory())) {
            assertThat(built.mightContain(KEY)).isTrue();
        }
    }
}
