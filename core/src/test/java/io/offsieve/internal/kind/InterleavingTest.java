package io.offsieve.internal.kind;

import io.offsieve.testing.SteppingLoader;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@link Interleavings} on the real classes, loaded again with a scheduling point before each word access. */
@Timeout(200)
class InterleavingTest {
    @ParameterizedTest
    @CsvSource({
        "cuckooKeysSurviveMovesAndLeaveNothingBehind,5000",
        "aQuotientReaderIsExactBesideAWriterStalledAtAnyStep,24",
        "growersThatClearUsedMemoryEraseNoKey,10",
        "aCuckooReaderOutlastsAnyMove,300",
        "aQuotientReaderOutlastsAnyShift,60",
        "aWriterKilledAtAnyStepHarmsNothing,12"
    })
    void holdsInEverySchedule(String scenario, int seeds) {
        SteppingLoader.callWithSeeds(Interleavings.class, scenario, seeds);
    }
}
