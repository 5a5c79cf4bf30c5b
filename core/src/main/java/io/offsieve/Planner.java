package io.offsieve;

import io.offsieve.internal.Header;
import io.offsieve.internal.Layout;
import io.offsieve.internal.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the kinds for a job and recommends one. Planners are immutable, and planning makes no filter. */
public final class Planner {
    private enum Need {
        REMOVABLE,
        GROWING,
        STATIC,
        ONE_WINNER
    }

    /**
     * The outcome.
     *
     * @param options every kind that meets the needs, the recommended one first
     * @param reason why that one
     */
    public record Advice(List<Plan> options, String reason) {
        /** Returns the plan to use. */
        public Plan recommended() {
            return options.getFirst();
        }
    }

    private final long keys;
    private final double rate;
    private final long budget;
    private final Set<Need> needs;
    private final Duration window;
    private final int maxLimit;

    private Planner(long keys, double rate, long budget, Set<Need> needs, Duration window, int maxLimit) {
        this.keys = keys;
        this.rate = rate;
        this.budget = budget;
        this.needs = needs;
        this.window = window;
        this.maxLimit = maxLimit;
    }

    /** Starts from the number of distinct keys; with a window, from those per window. */
    public static Planner forKeys(long keys) {
        return new Planner(Request.of(FilterKind.BLOOM, keys, 0.5).keys(), 0, 0, Set.of(), Duration.ZERO, 0);
    }

    /** Sets the highest acceptable rate. */
    public Planner falsePositiveRate(double highest) {
        return new Planner(keys, Request.of(FilterKind.BLOOM, keys, highest).rate(), budget, needs, window, maxLimit);
    }

    /** Sets the most bytes to spend. Without a rate, each kind is planned at the lowest that it can afford. */
    public Planner memoryBudget(long bytes) {
        return new Planner(
                keys, rate, Layout.require("memory budget", bytes, 1, Long.MAX_VALUE), needs, window, maxLimit);
    }

    /** Says that keys must be removable. */
    public Planner removable() {
        return needing(Need.REMOVABLE);
    }

    /** Says that the number of keys is only a first guess. */
    public Planner growing() {
        return needing(Need.GROWING);
    }

    /** Says that all keys are known before the first query. */
    public Planner staticKeys() {
        return needing(Need.STATIC);
    }

    /** Says that exactly one caller must be told that a key is new. */
    public Planner oneWinner() {
        return needing(Need.ONE_WINNER);
    }

    /** Says that keys must be forgotten after a while. */
    public Planner windowed(Duration length) {
        DedupeSpec _ = DedupeSpec.of(1, 0.5).withWindow(length);
        return new Planner(keys, rate, budget, needs, length, maxLimit).oneWinner();
    }

    /** Says that each key gets up to this many grants. */
    public Planner capped(int highestLimit) {
        return new Planner(keys, rate, budget, needs, window, (int)
                        Layout.require("highest limit", highestLimit, 1, Integer.MAX_VALUE))
                .oneWinner();
    }

    private Planner needing(Need need) {
        return new Planner(
                keys,
                rate,
                budget,
                Stream.concat(needs.stream(), Stream.of(need)).collect(Collectors.toUnmodifiableSet()),
                window,
                maxLimit);
    }

    /** Returns the recommended plan. */
    public Plan plan() {
        return advise().recommended();
    }

    /**
     * Returns the plan of one kind, whatever the needs.
     *
     * @throws IllegalArgumentException if it cannot meet the rate or the budget
     */
    public Plan plan(FilterKind kind) {
        if (rate == 0 && budget == 0) {
            throw new IllegalArgumentException("a plan needs a false-positive rate or a memory budget");
        }
        Plan plan = at(kind, rate == 0 ? 0.5 : rate);
        if (budget != 0 && plan.bytes() > budget) {
            throw new IllegalArgumentException(
                    "a " + kind + " filter needs " + plan.bytes() + " bytes, and the budget is " + budget);
        }
        double affordable = 0.5;
        double tooLow = Request.MIN_RATE;
        while (rate == 0 && affordable / tooLow > 1.01) {
            double middle = Math.sqrt(affordable * tooLow);
            Plan tighter = withinBudget(kind, middle);
            if (tighter == null) {
                tooLow = middle;
            } else {
                affordable = middle;
                plan = tighter;
            }
        }
        return plan;
    }

    private @Nullable Plan withinBudget(FilterKind kind, double tried) {
        try {
            Plan plan = at(kind, tried);
            return plan.bytes() <= budget ? plan : null;
        } catch (IllegalArgumentException outOfReach) {
            return null;
        }
    }

    private Plan at(FilterKind kind, double tried) {
        Request request = Request.of(kind, keys, tried);
        if (kind == FilterKind.DEDUPE || kind == FilterKind.CAP) {
            request = request.withWindow(window.toMillis()).withParameter(kind == FilterKind.CAP ? maxLimit : 0);
        }
        return Header.plan(request).toPlan();
    }

    /**
     * Returns the kinds that meet the needs.
     *
     * @throws IllegalArgumentException if there is none, with the reason
     */
    public Advice advise() {
        List<Plan> options = new ArrayList<>();
        IllegalArgumentException refusal = null;
        for (FilterKind kind : candidates()) {
            try {
                options.add(plan(kind));
            } catch (IllegalArgumentException e) {
                refusal = refusal == null ? e : refusal;
            }
        }
        if (refusal != null && options.isEmpty()) {
            throw refusal;
        }
        if (rate == 0) {
            Plan lowest = Collections.min(options, Comparator.comparingDouble(Plan::falsePositiveRate));
            options.remove(lowest);
            options.addFirst(lowest);
            return new Advice(List.copyOf(options), "it has the lowest rate within the budget");
        }
        return new Advice(List.copyOf(options), reason(options.getFirst().kind()));
    }

    /** In order of preference. */
    private List<FilterKind> candidates() {
        if (needs.equals(Set.of(Need.REMOVABLE, Need.GROWING))) {
            return List.of(FilterKind.QUOTIENT);
        }
        if (needs.size() > 1) {
            throw new IllegalArgumentException("no kind is at once "
                    + needs.stream()
                            .sorted()
                            .map(need -> need == Need.ONE_WINNER
                                    ? "windowed or one-winner"
                                    : need.name().toLowerCase(Locale.ROOT))
                            .collect(Collectors.joining(" and ")));
        }
        if (needs.isEmpty()) {
            return List.of(
                    FilterKind.BLOOM, FilterKind.CUCKOO, FilterKind.QUOTIENT, FilterKind.SCALABLE, FilterKind.COUNTING);
        }
        return switch (needs.iterator().next()) {
            case REMOVABLE -> List.of(FilterKind.CUCKOO, FilterKind.QUOTIENT, FilterKind.COUNTING);
            case GROWING -> List.of(FilterKind.SCALABLE, FilterKind.QUOTIENT);
            case STATIC -> List.of(FilterKind.FUSE, FilterKind.BLOOM);
            case ONE_WINNER -> List.of(maxLimit == 0 ? FilterKind.DEDUPE : FilterKind.CAP);
        };
    }

    private static String reason(FilterKind kind) {
        return switch (kind) {
            case BLOOM -> "it is the fastest, and never refuses a key";
            case COUNTING -> "it removes keys, and never refuses one";
            case SCALABLE -> "it grows in place and keeps its rate";
            case CUCKOO -> "it removes keys in little space, without a lock";
            case QUOTIENT -> "it removes keys in little space, and can be doubled without them";
            case FUSE, LEARNED -> "the keys are known in advance, which allows the fewest bits at its rate";
            case DEDUPE -> "it alone elects one winner per key, and can forget by time";
            case CAP -> "it alone limits the grants per key";
        };
    }
}
