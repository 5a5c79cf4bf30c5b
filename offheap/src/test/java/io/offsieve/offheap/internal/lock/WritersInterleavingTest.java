package io.offsieve.offheap.internal.lock;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.BloomSpec;
import io.offsieve.FilterFileException;
import io.offsieve.QuotientFilter;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.testing.InStorage;
import io.offsieve.offheap.testing.Peer;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Stepping;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** This process stalls at each access to the header and each call about a lock, while another process acts. */
@ExtendWith(Stepping.class)
@Timeout(200)
class WritersInterleavingTest {
    private static final String OK = "ok";

    private interface Trial {
        /** Returns whether the step was reached. */
        boolean run(int step, Path file, Peer peer) throws IOException;
    }

    private static void forEachStep(Path directory, Trial trial) throws IOException {
        Path file = directory.resolve("filter");
        try (Peer peer = new Peer(file)) {
            boolean reached = true;
            for (int step = 0; reached; step++) {
                InStorage.create(Peer.SPEC, OffHeap.file(file)).close();
                reached = trial.run(step, file, peer);
                assertThat(reached || step > 5).isTrue();
                Files.delete(file);
            }
        }
    }

    /** Returns the peer's answer, or null if the action ended before the step. */
    private static String askAt(int step, Runnable action, Peer peer, String order) {
        AtomicReference<String> answer = new AtomicReference<>();
        Scheduler.interrupt(step, action, () -> {
            try {
                answer.set(peer.ask(order));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return answer.get();
    }

    private static Runnable unlessRefused(Runnable action) {
        return () -> {
            try {
                action.run();
            } catch (FilterFileException refused) {
                assertThat(refused.getMessage()).containsAnyOf("writer", "open for writing", "replaced", "sealed");
            }
        };
    }

    @Test
    void aLeavingWriterNeverClearsTheMarkOfANewcomer(@TempDir Path directory) throws IOException {
        forEachStep(directory, (step, file, peer) -> {
            String answer = askAt(step, InStorage.open(Peer.SPEC, OffHeap.file(file))::close, peer, "write");
            assertThat(Checks.isDirty(file)).isEqualTo(answer != null);
            if (answer != null) {
                peer.tell("close");
            }
            return answer != null;
        });
    }

    @ParameterizedTest
    @CsvSource({"true,write", "false,write alone", "true,write alone"})
    void ofASoleWriterAndAnotherExactlyOneIsAdmitted(boolean alone, String order, @TempDir Path directory)
            throws IOException {
        forEachStep(directory, (step, file, peer) -> {
            Storage storage = OffHeap.file(file);
            List<QuotientFilter> opened = new ArrayList<>();
            String answer = askAt(
                    step,
                    unlessRefused(() -> opened.add(
                            alone ? InStorage.openAlone(Peer.SPEC, storage) : InStorage.open(Peer.SPEC, storage))),
                    peer,
                    order);
            assertThat(opened).hasSize(OK.equals(answer) ? 0 : 1);
            opened.forEach(QuotientFilter::close);
            if (OK.equals(answer)) {
                peer.tell("close");
            }
            return answer != null;
        });
    }

    @Test
    void aStalledWriterNeverJoinsWhileAPublisherKeepsWritersOut(@TempDir Path directory) throws IOException {
        forEachStep(directory, (step, file, peer) -> {
            List<QuotientFilter> opened = new ArrayList<>();
            String answer = askAt(
                    step,
                    unlessRefused(() -> opened.add(InStorage.open(Peer.SPEC, OffHeap.file(file)))),
                    peer,
                    "keep writers out");
            if ("holding".equals(answer)) {
                assertThat(opened).isEmpty();
                peer.tell("go on");
            }
            opened.forEach(QuotientFilter::close);
            return answer != null;
        });
    }

    /** The peer is the only writer when it leaves, and so removes the lock file. */
    @Test
    void aStalledWriterKeepsThePathThoughTheLockFileIsRemovedMeanwhile(@TempDir Path directory) throws IOException {
        forEachStep(directory, (step, file, peer) -> {
            peer.tell("write");
            List<QuotientFilter> opened = new ArrayList<>();
            String answer = askAt(step, () -> opened.add(InStorage.open(Peer.SPEC, OffHeap.file(file))), peer, "close");
            if (answer == null) {
                peer.tell("close");
            }
            assertThat(LockFile.hasWriter(file.toRealPath())).isTrue();
            opened.forEach(QuotientFilter::close);
            return answer != null;
        });
    }

    // In the two tests below, closing a writer throws if its file has left the path.

    @Test
    void aStalledWriterNeverJoinsAFileThatWasReplaced(@TempDir Path directory) throws IOException {
        forEachStep(directory, (step, file, peer) -> {
            List<QuotientFilter> opened = new ArrayList<>();
            String answer = askAt(
                    step,
                    unlessRefused(() -> opened.add(InStorage.open(Peer.SPEC, OffHeap.file(file)))),
                    peer,
                    "publish");
            opened.forEach(QuotientFilter::close);
            return answer != null;
        });
    }

    @Test
    void aStalledPublisherNeverReplacesAFileThatGotAWriter(@TempDir Path directory) throws IOException {
        forEachStep(directory, (step, file, peer) -> {
            String answer = askAt(
                    step,
                    unlessRefused(() -> OffHeap.publish(file, InMemory.create(BloomSpec.of(1, 0.5)))),
                    peer,
                    "write");
            if (OK.equals(answer)) {
                peer.tell("close");
            }
            return answer != null;
        });
    }
}
