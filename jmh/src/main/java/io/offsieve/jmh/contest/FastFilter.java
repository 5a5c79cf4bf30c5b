package io.offsieve.jmh.contest;

import java.lang.reflect.Constructor;
import org.fastfilter.Filter;

/** Any filter of the FastFilter library, which has several kinds. */
public class FastFilter extends Contestant {
    public Filter filter;

    public FastFilter(Filter filter) {
        this.filter = filter;
    }

    /** Its empty filters have no public constructor. */
    public FastFilter(Class<? extends Filter> type, Object... arguments) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            this.filter = type.cast(constructor.newInstance(arguments));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @Override
    public boolean supports(Operation operation) {
        return operation == Operation.REMOVE ? filter.supportsRemove() : super.supports(operation);
    }

    @Override
    public void add(long key) {
        filter.add(key);
    }

    @Override
    public void remove(long key) {
        filter.remove(key);
    }

    @Override
    public boolean contains(long key) {
        return filter.mayContain(key);
    }

    @Override
    public long bits() {
        return filter.getBitCount();
    }
}
