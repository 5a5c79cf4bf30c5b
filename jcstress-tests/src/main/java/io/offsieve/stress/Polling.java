package io.offsieve.stress;

import java.util.function.BooleanSupplier;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.Outcome;

/** A reader that looks again and again while a writer works, since a single look would seldom meet a move. */
@Outcome(id = "true", expect = Expect.ACCEPTABLE, desc = "Every look found what was there all along.")
@Outcome(expect = Expect.FORBIDDEN, desc = "A key was missed while it moved.")
public abstract class Polling {
    // The writer may not be running at all.
    private static final int MOST_LOOKS = 2000;

    private volatile boolean done;

    protected final void endLooking() {
        done = true;
    }

    protected final boolean alwaysFinds(BooleanSupplier look) {
        for (int looks = 0; look.getAsBoolean(); looks++) {
            if (done || looks == MOST_LOOKS) {
                return true;
            }
        }
        return false;
    }
}
