package io.offsieve.jmh.grant;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.offsieve.jmh.bloom.BloomPeers;
import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Contestant;
import io.offsieve.jmh.contest.Operation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import net.openhft.chronicle.map.ChronicleMap;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.params.SetParams;

/** What people deduplicate with. For each, an add is "record it unless it is there". */
public final class DedupePeers {
    public static final Duration WINDOW = Duration.ofMinutes(5);

    private DedupePeers() {}

    public static final class GuavaPair extends Contestant {
        private final Cell cell;
        private Contestant current;
        private Contestant previous;
        private long turnAt = System.currentTimeMillis() + WINDOW.toMillis();

        public GuavaPair(Cell cell) {
            this.cell = cell;
            current = new BloomPeers.Guava(cell);
            previous = new BloomPeers.Guava(cell);
        }

        @Override
        public synchronized void add(long key) {
            if (System.currentTimeMillis() >= turnAt) {
                previous = current;
                current = new BloomPeers.Guava(cell);
                turnAt += WINDOW.toMillis();
            }
            if (!previous.contains(key)) {
                current.add(key);
            }
        }

        @Override
        public synchronized boolean contains(long key) {
            return current.contains(key) || previous.contains(key);
        }

        @Override
        public synchronized long bits() {
            return 2 * current.bits();
        }
    }

    /** It never forgets, so it reads no clock. */
    public static final class JdkMap extends Contestant {
        private final ConcurrentHashMap<Long, Boolean> map;

        public JdkMap(Cell cell) {
            map = new ConcurrentHashMap<>(cell.keys());
        }

        @Override
        public void add(long key) {
            map.putIfAbsent(key, true);
        }

        @Override
        public boolean contains(long key) {
            return map.containsKey(key);
        }

        @Override
        public long bits() {
            return ON_HEAP;
        }
    }

    public static final class CaffeineCache extends Contestant {
        private final Cache<Long, Boolean> cache;

        public CaffeineCache(Cell cell) {
            cache = Caffeine.newBuilder()
                    .initialCapacity(cell.keys())
                    .expireAfterWrite(WINDOW)
                    .build();
        }

        @Override
        public void add(long key) {
            cache.asMap().putIfAbsent(key, true);
        }

        @Override
        public boolean contains(long key) {
            return cache.getIfPresent(key) != null;
        }

        @Override
        public long bits() {
            return ON_HEAP;
        }

        @Override
        public void close() {
            cache.invalidateAll();
        }
    }

    public static final class Chronicle extends Contestant {
        private final ChronicleMap<Long, Boolean> map;

        public Chronicle(Cell cell) {
            map = ChronicleMap.of(Long.class, Boolean.class)
                    .entries(cell.keys())
                    .create();
        }

        @Override
        public void add(long key) {
            map.putIfAbsent(key, true);
        }

        @Override
        public boolean contains(long key) {
            return map.containsKey(key);
        }

        @Override
        public long bits() {
            return 8 * map.offHeapMemoryUsed();
        }

        @Override
        public void close() {
            map.close();
        }
    }

    /** A server of its own, on a free loopback port. */
    public static final class Redis extends Contestant {
        private final Process server;
        private final Jedis client;
        private final SetParams ifAbsent = SetParams.setParams().nx().px(WINDOW.toMillis());

        public Redis() {
            InetAddress loopback = InetAddress.getLoopbackAddress();
            try {
                int port;
                try (ServerSocket free = new ServerSocket(0, 1, loopback)) {
                    port = free.getLocalPort();
                }
                server = new ProcessBuilder(
                                "redis-server",
                                "--bind",
                                loopback.getHostAddress(),
                                "--port",
                                Integer.toString(port),
                                "--save",
                                "")
                        .start();
                if (server.inputReader(UTF_8).lines().noneMatch(line -> line.contains("Ready to accept"))) {
                    throw new IOException("redis-server did not start");
                }
                client = new Jedis(loopback.getHostAddress(), port);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private static byte[] bytes(long key) {
            return ByteBuffer.allocate(Long.BYTES).putLong(key).array();
        }

        @Override
        public boolean supports(Operation operation) {
            return operation == Operation.BATCH_ADD || super.supports(operation);
        }

        @Override
        public void add(long key) {
            client.set(bytes(key), new byte[] {'1'}, ifAbsent);
        }

        @Override
        public void addAll(long[] keys, int from, int to) {
            for (int start = from; start < to; start += BATCH) {
                try (Pipeline pipeline = client.pipelined()) {
                    for (int i = start; i < Math.min(to, start + BATCH); i++) {
                        pipeline.set(bytes(keys[i]), new byte[] {'1'}, ifAbsent);
                    }
                }
            }
        }

        @Override
        public boolean contains(long key) {
            return client.exists(bytes(key));
        }

        @Override
        public long bits() {
            return 8 * Long.parseLong(client.info("memory").replaceAll("(?s).*\\bused_memory:(\\d+).*", "$1"));
        }

        @Override
        public void close() {
            client.close();
            server.destroy();
        }
    }
}
