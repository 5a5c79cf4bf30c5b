package io.offsieve.examples;

import io.offsieve.BuildSpec;
import io.offsieve.KeyRecipe;
import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.FilterBuilder;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;

/** A server keeps blocked URLs in SQLite and ships a small filter. The client asks the server only about its hits. */
final class BlockList {
    private static final int BLOCKED = 100_000;
    private static final int VISITS = 200_000;

    private BlockList() {}

    static void run(Path directory, PrintStream out) throws IOException, SQLException {
        Path database = directory.resolve("blocked.db");
        try (Connection server = DriverManager.getConnection("jdbc:sqlite:" + database)) {
            fill(server);
            byte[] download = export(server);
            out.printf(
                    Locale.ROOT,
                    "shipped %,d bytes in place of a database of %,d%n",
                    download.length,
                    Files.size(database));
            try (MembershipFilter client = Filters.readFrom(
                            new ByteArrayInputStream(download), OffHeap.file(directory.resolve("client.osv")));
                    PreparedStatement authority =
                            server.prepareStatement("select 1 from blocked where url = lower(?)")) {
                long asked = 0;
                for (int visit = 0; visit < VISITS; visit++) {
                    boolean bad = visit % 100 == 0;
                    String url = bad ? "HTTPS://Bad.Example/" + visit / 2 : "https://good.example/" + visit;
                    boolean suspect = client.mightContain(url);
                    asked += suspect ? 1 : 0;
                    Examples.check(bad == (suspect && isBlocked(authority, url)), "a visit was judged wrongly");
                }
                Examples.saved(out, VISITS - asked, VISITS, "queries to the server");
            }
        }
    }

    private static void fill(Connection server) throws SQLException {
        try (Statement statement = server.createStatement()) {
            statement.execute("create table blocked(url text primary key)");
            statement.execute("with recursive n(i) as (select 0 union all select i + 1 from n limit " + BLOCKED
                    + ") insert into blocked select 'https://bad.example/' || i from n");
        }
    }

    /** The recipe travels in the file, so the client ignores letter case without being told. */
    private static byte[] export(Connection server) throws SQLException {
        try (FilterBuilder builder = Filters.builder(
                        BuildSpec.fuse(0.001).withRecipe(KeyRecipe.TEXT.lowerCased()), OffHeap.memory());
                Statement statement = server.createStatement();
                ResultSet rows = statement.executeQuery("select url from blocked")) {
            while (rows.next()) {
                builder.add(rows.getString(1));
            }
            ByteArrayOutputStream download = new ByteArrayOutputStream();
            try (MembershipFilter filter = builder.build()) {
                filter.writeTo(download);
            }
            return download.toByteArray();
        }
    }

    private static boolean isBlocked(PreparedStatement authority, String url) throws SQLException {
        authority.setString(1, url);
        try (ResultSet row = authority.executeQuery()) {
            return row.next();
        }
    }
}
