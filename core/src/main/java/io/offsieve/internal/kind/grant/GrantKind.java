package io.offsieve.internal.kind.grant;

import io.offsieve.internal.filter.Kind;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.filter.WindowSettings;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.format.Request;
import org.jspecify.annotations.Nullable;

/** What the deduplicator and the cap tell the registry alike. */
abstract class GrantKind implements Kind {
    @Override
    public final Layout plan(Request request) {
        return GrantLayout.plan(request);
    }

    @Override
    public final Layout read(Request request, int formatVersion, long[] fields) {
        return GrantLayout.read(request, formatVersion, fields);
    }

    /** Two clocks on one filter would expire each other's grants. A reader with no clock keeps to the writers' time. */
    @Override
    public final @Nullable String mismatch(Header stored, Request wanted, boolean writing) {
        String storedClock = stored.request().settings().get(WindowSettings.CLOCK);
        boolean hasClock = wanted.settings().get(WindowSettings.CLOCK) != null;
        String other = Kind.super.mismatch(stored, wanted.withSetting(WindowSettings.CLOCK, storedClock), writing);
        if (other != null || stored.geometry().formatVersion() == 1) {
            return other;
        }
        if (storedClock == null) {
            return hasClock ? "runs on the machine's clock, but the spec has a clock of its own" : null;
        }
        return writing && !hasClock
                ? "runs on its application's event time; give the spec that clock with withClock"
                : null;
    }
}
