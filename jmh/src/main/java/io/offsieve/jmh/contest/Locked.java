package io.offsieve.jmh.contest;

/** Puts a lock around a peer that is not thread-safe. */
public final class Locked extends Contestant {
    private final Contestant inner;

    public Locked(Contestant inner) {
        this.inner = inner;
    }

    @Override
    public boolean supports(Operation operation) {
        return inner.supports(operation);
    }

    @Override
    public synchronized void add(long key) {
        inner.add(key);
    }

    @Override
    public synchronized void remove(long key) {
        inner.remove(key);
    }

    @Override
    public synchronized boolean contains(long key) {
        return inner.contains(key);
    }

    @Override
    public long bits() {
        return inner.bits();
    }
}
