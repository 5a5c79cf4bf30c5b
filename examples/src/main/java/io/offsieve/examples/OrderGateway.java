package io.offsieve.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.agrona.AgronaKeys;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/** Three gateway processes get every order, as after a failover, and between them execute each exactly once. */
final class OrderGateway {
    private static final int GATEWAYS = 3;
    private static final int ORDERS = 500_000;
    private static final int ID_OFFSET = 8;

    private OrderGateway() {}

    static void run(Path directory, PrintStream out) throws IOException, InterruptedException {
        List<Process> gateways = new ArrayList<>();
        for (int i = 0; i < GATEWAYS; i++) {
            gateways.add(new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                            "-cp",
                            System.getProperty("java.class.path"),
                            OrderGateway.class.getName(),
                            directory.resolve("orders.osv").toString())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start());
        }
        // The orders start to flow once every gateway is up.
        for (Process gateway : gateways) {
            Examples.check("up".equals(gateway.inputReader(UTF_8).readLine()), "a gateway did not start");
        }
        for (Process gateway : gateways) {
            gateway.getOutputStream().close();
        }
        long executed = 0;
        for (Process gateway : gateways) {
            String report = gateway.inputReader(UTF_8).readLine();
            Examples.check(gateway.waitFor() == 0, "a gateway failed");
            out.println("process " + gateway.pid() + " executed " + report + " orders");
            executed += Long.parseLong(report);
        }
        Examples.check(executed == ORDERS, "an order was lost or executed twice");
        Examples.saved(out, GATEWAYS * ORDERS - executed, GATEWAYS * ORDERS, "executions, all of them repeats");
    }

    /** One gateway. */
    public static void main(String[] args) throws IOException {
        DedupeSpec spec = DedupeSpec.of(ORDERS, 1e-9).withWindow(Duration.ofMinutes(5));
        UnsafeBuffer wire = new UnsafeBuffer(ByteBuffer.allocateDirect(64));
        long executed = 0;
        try (Deduplicator recent = Filters.openOrCreate(spec, OffHeap.file(Path.of(args[0])))) {
            System.out.println("up");
            System.in.readAllBytes();
            for (int order = 0; order < ORDERS; order++) {
                int idLength = wire.putStringWithoutLengthAscii(ID_OFFSET, "ORD-");
                idLength += wire.putIntAscii(ID_OFFSET + idLength, order);
                if (recent.addIfAbsent(AgronaKeys.of(wire, ID_OFFSET, idLength))) {
                    executed++;
                }
            }
        }
        System.out.println(executed);
    }
}
