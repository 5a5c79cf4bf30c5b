package io.offsieve.concurrent;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@link Interleavings} on the real classes, loaded again with a scheduling point before each word access. */
@Timeout(200)
class InterleavingTest {
    @ParameterizedTest
    @CsvSource({
        "oneWinnerAmongThree,12000",
        "theCapHoldsAmongThree,8000",
        "cuckooKeysSurviveMovesAndLeaveNothingBehind,5000",
        "aQuotientReaderIsExactBesideAWriterStalledAtAnyStep,24",
        "growersThatClearUsedMemoryEraseNoKey,10",
        "aCuckooReaderOutlastsAnyMove,300",
        "aQuotientReaderOutlastsAnyShift,60",
        "aWriterKilledAtAnyStepHarmsNothing,12"
    })
    void holdsInEverySchedule(String scenario, int seeds) throws ReflectiveOperationException {
        for (long seed = 0; seed < seeds; seed++) {
            try {
                SteppingLoader.call(Interleavings.class, scenario, seed);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError("with seed " + seed, e.getCause());
            }
        }
    }
}
